// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What an entry of GCC's amdgcn code leaves for the functions that it reaches.
#pragma once

#include <stdint.h>

namespace warpstack::abi {

/// The last bytes of each wave's stack. `__warpstack_wave()` gives its address.
struct GcnWave {
  /// Zero where the stack is the private segment, with no runtime behind it.
  uint64_t launchBlock;
  /// What messages call available.
  uint32_t stackBytes;
  /// The file library's errno.
  int32_t error;
};
static_assert(sizeof(GcnWave) == 16);

} // namespace warpstack::abi
