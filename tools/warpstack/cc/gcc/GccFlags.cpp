// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/cc/gcc/GccFlags.h"

using namespace llvm;

namespace warpstack {

Expected<AddedFlags> gccFlags(const Invocation &, unsigned version,
                              const LauncherOptions &) {
  return createStringError("GCC " + Twine(version) + " is not supported");
}

} // namespace warpstack
