// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The segments of one thread's stack.
//
// A thread keeps those that it has left, until one is too small or the thread
// ends. Otherwise a loop at a segment's edge would go to the pool on each trip.
//
//   growing down:  record, lead, red zone, limit ... start
//   growing up:    record, lead, start ... limit, red zone
#pragma once

#include "entry-abi/Entry.h"
#include "entry-abi/LaunchBlock.h"
#include "runtime-stubs/device/growth/Pool.h"

namespace warpstack::device {

/// Whether the stacks of this launch may grow.
inline bool hasPool(uint64_t launchBlock) {
  const auto *launch = at<abi::GrowingLaunchBlock>(launchBlock);
  return launch && launch->size >= sizeof *launch && launch->pool;
}

/// A frame or an allocation that does not fit its segment.
struct Request {
  uint64_t segment;
  uint64_t pointer;
  uint64_t bytes;
  const char *site;
};

/// `LeadBytes` of each segment are the compiler's own.
template <bool GrowsUp, uint32_t LeadBytes>
struct Chain {
  using Segment = abi::Segment;

  static uint64_t distance(uint64_t from, uint64_t to) {
    return GrowsUp ? to - from : from - to;
  }
  static uint64_t roomOf(const Segment &segment) {
    return distance(segment.start, segment.limit);
  }

  /// Describes the thread's slice, the first time that it is too small.
  static void begin(Segment &slice, uint64_t start, uint64_t limit,
                    uint32_t redZoneBytes, uint64_t launchBlock) {
    slice.start = start;
    slice.limit = limit;
    slice.previous = slice.cameFrom = slice.next = 0;
    slice.launchBlock = launchBlock;
    slice.position = 0;
    slice.redZoneBytes = redZoneBytes;
  }

  /// The segment that has the stack pointer: `latest` or one before it.
  static Segment &find(Segment &latest, uint64_t pointer) {
    Segment *segment = &latest;
    while (segment->previous && distance(segment->start, pointer) >
                                    roomOf(*segment) + segment->redZoneBytes)
      segment = at<Segment>(segment->previous);
    return *segment;
  }

  /// The pointer may be in the red zone.
  static bool fits(const Segment &segment, uint64_t pointer, uint64_t bytes) {
    auto room = static_cast<int64_t>(distance(pointer, segment.limit));
    return room >= 0 && bytes <= static_cast<uint64_t>(room);
  }

  [[gnu::always_inline]] static void releaseAfter(Segment &kept) {
    Pool pool(launchOf(kept).pool);
    for (uint64_t address = kept.next; address;) {
      const Segment &segment = *at<Segment>(address);
      address = segment.next;
      pool.giveBack(segment.firstGranule, segment.granules);
    }
    kept.next = 0;
  }

  /// Gives the next segment, with room for the bytes, or calls `report` with
  /// the arguments of reportFault. A `request` that is volatile takes no
  /// registers, which every kernel that may call this would have to set aside.
  template <typename AnyRequest, typename Report>
  [[gnu::always_inline]] static Segment &advance(const AnyRequest &request,
                                                 Report report) {
    auto from = [&]() -> Segment & { return *at<Segment>(request.segment); };
    if (!from().next || roomOf(*at<Segment>(from().next)) < request.bytes) {
      releaseAfter(from());
      uint32_t count = granulesFor(from(), request.pointer, request.bytes);
      uint32_t first =
          count ? Pool(launchOf(from()).pool).take(count) : Pool::None;
      uint64_t used = usedBytes(from(), request.pointer);
      if (first == Pool::None)
        report(launchOf(from()),
               count ? abi::PoolExhausted : abi::StackOverflow,
               used + least<uint64_t>(request.bytes, UINT64_MAX - used),
               count ? used : launchOf(from()).mostStackBytes, request.site);
      append(from(), first, count, used, request.bytes);
    }
    Segment &next = *at<Segment>(from().next);
    next.cameFrom = request.pointer;
    return next;
  }

private:
  /// Up to here a stack doubles, and beyond it less is wasted.
  static constexpr uint32_t DoublingBytes = 1 << 20;

  static const abi::GrowingLaunchBlock &launchOf(const Segment &segment) {
    return *at<abi::GrowingLaunchBlock>(segment.launchBlock);
  }

  /// What was left over at a segment's end does not count.
  static uint64_t usedBytes(const Segment &last, uint64_t pointer) {
    uint64_t used = 0;
    for (const Segment *segment = &last; segment;
         segment = at<Segment>(segment->previous)) {
      used += distance(segment->start, pointer);
      pointer = segment->cameFrom;
    }
    return used;
  }

  static uint32_t aligned(uint32_t bytes) {
    return (bytes + abi::StackAlignment - 1) & -abi::StackAlignment;
  }
  static uint32_t overheadAfter(const Segment &from) {
    return sizeof(Segment) + LeadBytes + from.redZoneBytes;
  }

  /// Zero if the thread may not have so much. That is at most 2 GiB.
  [[gnu::always_inline]] static uint32_t
  granulesFor(const Segment &from, uint64_t pointer, uint64_t bytes) {
    const abi::GrowingLaunchBlock &launch = launchOf(from);
    uint64_t wide = usedBytes(from, pointer);
    if (wide > launch.mostStackBytes || bytes > launch.mostStackBytes - wide)
      return 0;
    auto used = static_cast<uint32_t>(wide);
    // A segment should be worth its red zone.
    uint32_t spare =
        greatest(least(used, greatest(DoublingBytes, used / 4)),
                 greatest(launch.leastSpareBytes, 2 * from.redZoneBytes));
    uint32_t room = least<uint32_t>(bytes + least(spare, launch.mostSpareBytes),
                                    launch.mostStackBytes - used);
    return ((overheadAfter(from) + aligned(room) - 1) >>
            Pool(launch.pool).granuleShift()) +
           1;
  }

  [[gnu::always_inline]] static void append(Segment &from, uint32_t first,
                                            uint32_t count, uint32_t used,
                                            uint32_t bytes) {
    const abi::GrowingLaunchBlock &launch = launchOf(from);
    Pool pool(launch.pool);
    // With no bytes to spare, each frame is meant to cross an edge.
    uint32_t room = aligned(
        launch.mostSpareBytes ? least<uint32_t>((count << pool.granuleShift()) -
                                                    overheadAfter(from),
                                                launch.mostStackBytes - used)
                              : bytes);
    pool.report(first, count, launch.kernelId, used + room);
    from.next = pool.addressOf(first);
    Segment &segment = *at<Segment>(from.next);
    segment.previous = reinterpret_cast<uint64_t>(&from);
    segment.next = 0;
    segment.launchBlock = from.launchBlock;
    segment.firstGranule = first;
    segment.granules = count;
    segment.position = from.position + roomOf(from) / abi::StackAlignment + 1;
    segment.redZoneBytes = from.redZoneBytes;
    uint64_t low = from.next + sizeof(Segment) + LeadBytes +
                   (GrowsUp ? 0 : from.redZoneBytes);
    segment.start = GrowsUp ? low : low + room;
    segment.limit = GrowsUp ? low + room : low;
  }
};

} // namespace warpstack::device
