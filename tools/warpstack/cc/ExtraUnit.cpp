// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/cc/ExtraUnit.h"

#include "tools/warpstack/Process.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace warpstack {

Expected<std::string> compileForLink(const Invocation &invocation,
                                     const AddedFlags &flags,
                                     const std::string &source,
                                     const std::string &optimization,
                                     Workspace &workspace) {
  Expected<std::string> object = workspace.path("extra.o");
  if (!object)
    return object;
  std::vector<std::string> command = {invocation.compiler(), "-fopenmp"};
  for (StringRef prefix :
       {"--offload-arch=", "-fopenmp-targets=", "-Xopenmp-target",
        "--cuda-path=", "--target=", "--amdgpu-arch-tool=",
        "--nvptx-arch-tool=", "--rocm-", "-foffload-lto", "-fno-offload-lto",
        "-foffload=", "-nogpulib",
        "-mcode-object-version=", "-mwavefrontsize64"})
    append_range(command, invocation.options(prefix));
  append_range(command, flags.compile);
  append_range(command,
               std::array{"-w", optimization.c_str(), "-fPIC", "-c", "-x", "c",
                          source.c_str(), "-o", object->c_str()});
  if (Error error = captureOutput(command).takeError())
    return error;
  return object;
}

} // namespace warpstack
