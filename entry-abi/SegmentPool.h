// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The memory from which stacks grow. All launches on a device share it.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace warpstack::abi {

/// The pool's memory is counted in granules, which are numbered through all of
/// its regions. No segment spans two regions.
struct PoolRegion {
  uint64_t address;
  uint32_t firstGranule;
  uint32_t endGranule;
};
constexpr uint32_t MostPoolRegions = 256;

/// Set in a count of regions if there will be no more.
constexpr uint32_t PoolIsComplete = 1U << 31;

/// A pool that a heap has drawn on must last as long as the device's images.
enum HeapState : uint32_t { HeapUnused = 0, HeapUsed = 1, HeapHasRefused = 2 };

/// Lives in host-mapped memory.
struct PoolMailbox {
  /// From the device: the regions that it knows of, plus one, in the high half,
  /// and the granules that it wants in another in the low.
  uint64_t request;
  /// From the device, now and then: a kernel's number in the high half, and the
  /// bytes that one of its stacks has grown to in the low.
  uint64_t sample;
  /// From the device: about the end of the highest granule ever taken.
  uint32_t extent;
  /// From the host, after the regions that it counts.
  uint32_t regionCount;
  /// From the host: the granules that the pool may ever have.
  uint32_t mostGranules;
  /// From the device: a HeapState.
  uint32_t heapState;
  PoolRegion regions[MostPoolRegions];
};
static_assert(offsetof(PoolMailbox, regions) == 32);

/// Lives in device memory. A bitmap of 32-bit words follows, in which the bit
/// of each granule that is taken is set.
struct SegmentPool {
  uint64_t mailbox;
  /// A granule has 1 << granuleShift bytes, and is aligned to as many.
  uint32_t granuleShift;
  /// The device's copy of the mailbox's, as the regions are.
  uint32_t regionCount;
  /// Where to look next, in the high half, and the granules in use, in the low.
  uint64_t usage;
  uint32_t extent;
  /// The most stack that a thread has had, with all of its last segment.
  uint32_t deepestBytes;
  PoolRegion regions[MostPoolRegions];
};
static_assert(offsetof(SegmentPool, regions) == 32);

constexpr uint32_t LeastGranuleShift = 8;
constexpr uint32_t MostGranules = 1U << 26;

/// What each segment starts with. A stack that has grown has one for its slice
/// too, as the head of the chain. Only its own thread uses it.
struct alignas(16) Segment {
  /// Frames go from the start towards the limit.
  uint64_t start;
  uint64_t limit;
  uint64_t previous;
  /// The stack pointer in the previous segment, when the thread last left that.
  uint64_t cameFrom;
  uint64_t next;
  uint64_t launchBlock;
  uint32_t firstGranule;
  uint32_t granules;
  /// A number for the limit, from which the segment's places count on. Each
  /// place in a chain has its own.
  uint32_t position;
  uint32_t redZoneBytes;
};
static_assert(sizeof(Segment) == 64);

/// In GCC's code for nvptx, the limit of a stack that has grown is this plus
/// the address of a Segment. No stack pointer passes a check against that.
constexpr uint64_t NvptxGrownMark = uint64_t{1} << 61;

} // namespace warpstack::abi
