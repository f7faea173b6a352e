// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/cc/PtxasFlags.h"

#include "entry-abi/releases/Clang.h"
#include "entry-abi/workarounds/Llvm.h"
#include "tools/warpstack/Installation.h"
#include "tools/warpstack/cc/ClangTargets.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace warpstack {

bool debugsDeviceCode(const Invocation &invocation) {
  bool debugs = false;
  for (StringRef kind : invocation.values("-g"))
    if (Regex("^((gdb|lldb)?[0-3]?|dwarf.*|line-tables-only)$").match(kind))
      debugs = kind != "0" && kind != "gdb0";
  return debugs && invocation.lastValue("-O").value_or("0") == "0";
}

void keepPtx(const Invocation &invocation, AddedFlags &flags) {
  // Debug information has that effect too, and ptxas warns if given both.
  if (!debugsDeviceCode(invocation))
    append_range(flags.compile, std::array{"-Xcuda-ptxas", "-lineinfo"});
}

void keepPtxInDeviceLink(const Toolchain &toolchain, StringRef cuda,
                         AddedFlags &flags) {
  // It is given the compile's flags for ptxas, and may have no use for them.
  append_range(flags.link, releases::quietDeviceLinkFlags(toolchain.release));
  if (workarounds::OfLlvm("unkept-ptx")
          ->isOn(toolchain.release, workarounds::Nvptx)) {
    addForDeviceLinker(flags, NvptxTriple,
                       "--cuda-path=" +
                           installedPath("libexec/warpstack-keep-ptx"));
    addForDeviceLinker(flags, NvptxTriple, "--ptxas-path=" + cuda + "/bin");
  }
}

} // namespace warpstack
