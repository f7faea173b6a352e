// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/core/Backend.h"

#define WARPSTACK_KNOWS_BACK_END
#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {

// Only it has hooks for SIMT.
bool targetIsNvptx() { return targetm.simt.vf; }

unsigned modeAlignmentBits(tree type) {
  return TYPE_MODE(type) == BLKmode ? 0 : GET_MODE_ALIGNMENT(TYPE_MODE(type));
}

void keepAlignments() {
  auto &most = targetm.absolute_biggest_alignment;
  if (most != 64 && most != 128)
    fatal_error(UNKNOWN_LOCATION,
                "warpstack: the workaround %qs does not fit this compiler, "
                "whose limit on alignments is %wd bits",
                "lowered-alignments", most);
  most = UINT_MAX;
}

void endAssemblyFile() {
  std::exchange(targetm.asm_out.file_end, +[] {})();
}

} // namespace warpstack::gcc
