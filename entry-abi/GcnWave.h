// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What an entry of GCC's amdgcn code leaves for the functions that it reaches.
#pragma once

#include <stdint.h>

namespace warpstack::abi {

/// The last bytes of each wave's stack. `__warpstack_wave()` gives its address.
struct GcnWave {
  /// Zero where the stack is not from a launch of ours. Once the stack has
  /// grown, it is GcnGrownMark plus the address of a Segment, which has it.
  uint64_t launchBlock;
  /// What messages call available.
  uint32_t stackBytes;
  /// The file library's errno.
  int32_t error;
};
static_assert(sizeof(GcnWave) == 16);
constexpr uint64_t GcnGrownMark = 1;
/// A wave loads so many bytes of a segment at once, a word in each lane.
constexpr uint64_t GcnSegmentAlignment = 256;

/// Lies between a segment's record and its frames.
struct alignas(16) GcnWayBack {
  uint64_t returnAddress;
  /// The low half of the previous segment's limit.
  uint32_t limit;
  /// Only where newlib cannot find it from a segment.
  uint64_t newlibState;
};

/// Below that record is newlib's state, and below that this much room for the
/// task that holds the team's control variables.
constexpr uint32_t GcnTaskBytes = 256;

/// Words of group memory that libgomp leaves free, on either side of its
/// address of the team's threads.
constexpr uint32_t GcnTeamOffset = 0;
constexpr uint32_t GcnTeamCountOffset = 12;

} // namespace warpstack::abi
