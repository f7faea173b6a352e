// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/CudaToolkit.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <cstdlib>

using namespace llvm;

namespace warpstack {
namespace {

std::vector<std::string> candidateRoots() {
  std::vector<std::string> roots = {WARPSTACK_CUDA_ROOT,
                                    WARPSTACK_CUDA_13_ROOT};
  for (const char *variable : {"CUDA_HOME", "CUDA_PATH"})
    if (const char *root = std::getenv(variable))
      roots.emplace_back(root);
  if (ErrorOr<std::string> ptxas = sys::findProgramByName("ptxas"))
    roots.emplace_back(sys::path::parent_path(sys::path::parent_path(*ptxas)));

  size_t firstLocal = roots.size();
  std::error_code problem;
  for (sys::fs::directory_iterator entry("/usr/local", problem), end;
       entry != end && !problem; entry.increment(problem))
    if (sys::path::filename(entry->path()).starts_with("cuda"))
      roots.push_back(entry->path());
  std::sort(roots.begin() + firstLocal, roots.end(), std::greater());
  return roots;
}

} // namespace

std::optional<CudaToolkit> readCudaToolkit(StringRef root) {
  auto header = MemoryBuffer::getFile(root + "/include/cuda.h");
  if (root.empty() || !header || !sys::fs::can_execute(root + "/bin/ptxas"))
    return std::nullopt;
  StringRef digits =
      (*header)->getBuffer().split("#define CUDA_VERSION").second.ltrim();
  unsigned version = 0;
  if (digits.consumeInteger(10, version))
    return std::nullopt;
  return CudaToolkit{root.str(), version / 1000};
}

Expected<std::vector<CudaToolkit>> findCudaToolkits() {
  std::vector<CudaToolkit> toolkits;
  if (const char *chosen = std::getenv("WARPSTACK_CUDA_ROOT")) {
    if (std::optional<CudaToolkit> toolkit = readCudaToolkit(chosen))
      toolkits.push_back(*toolkit);
    else if (*chosen)
      return createStringError(
          "WARPSTACK_CUDA_ROOT: '" + Twine(chosen) +
          "' is not a CUDA toolkit, with bin/ptxas and include/cuda.h");
    return toolkits;
  }
  for (const std::string &root : candidateRoots())
    if (none_of(toolkits, [&](const CudaToolkit &known) {
          return sys::fs::equivalent(known.root, root);
        }))
      if (std::optional<CudaToolkit> toolkit = readCudaToolkit(root))
        toolkits.push_back(*toolkit);
  return toolkits;
}

} // namespace warpstack
