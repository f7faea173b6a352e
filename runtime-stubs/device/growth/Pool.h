// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Takes runs of granules from the pool, and gives them back.
//
// Only the bitmap decides who has a granule. A shared cursor gives each thread
// its own place to try, so a whole grid can ask at once, and since the cursor
// stays within a few times what is in use, little of the pool is ever touched.
// No thread waits for another.
#pragma once

#include "entry-abi/SegmentPool.h"
#include "runtime-stubs/device/Target.h"

namespace warpstack::device {

template <typename Number>
constexpr Number least(Number left, Number right) {
  return left < right ? left : right;
}
template <typename Number>
constexpr Number greatest(Number left, Number right) {
  return left < right ? right : left;
}

class Pool {
public:
  explicit Pool(uint64_t address) : pool(*at<abi::SegmentPool>(address)) {}

  uint32_t granuleShift() const { return pool.granuleShift; }

  static constexpr uint32_t None = UINT32_MAX;

  /// Gives the first granule of the run, or None.
  [[gnu::always_inline]] uint32_t take(uint32_t count) const {
    uint64_t before = fetchAndAdd(&pool.usage, uint64_t{count} << 32 | count);
    uint32_t used = least<uint32_t>(before, abi::MostGranules) + count;
    for (;;) {
      uint32_t state = loadFresh(&pool.regionCount);
      // The regions are as new as their count.
      fenceDevice();
      uint32_t regions = state & ~abi::PoolIsComplete;
      uint32_t capacity = regions ? pool.regions[regions - 1].endGranule : 0;
      bool isComplete = !HostServesKernels || state & abi::PoolIsComplete;
      // In a pool that is nearly full, few places would be free.
      uint32_t wanted = isComplete ? used : used + used / 4;
      uint32_t first =
          wanted <= capacity ? find(before >> 32, count, used, capacity) : None;
      if (first != None || isComplete ||
          !askForRegion(regions, greatest(wanted, capacity + count) - capacity))
        return first;
    }
  }

  /// The same, for a caller that goes on if there is none.
  [[gnu::always_inline]] uint32_t tryToTake(uint32_t count) const {
    // The host would add all that it may for a request that must fail.
    if (count > LeastWindow && count > mailbox().mostGranules)
      return None;
    uint32_t first = take(count);
    if (first == None)
      fetchAndAdd(&pool.usage, -uint64_t{count});
    else
      reportExtent(first, count);
    return first;
  }

  bool contains(uint64_t address) const {
    uint32_t regions = loadFresh(&pool.regionCount) & ~abi::PoolIsComplete;
    fenceDevice();
    for (uint32_t index = 0; index < regions; ++index)
      if (const abi::PoolRegion &region = pool.regions[index];
          (address - region.address) >> granuleShift() <
          region.endGranule - region.firstGranule)
        return true;
    return false;
  }

  void reportHeap(abi::HeapState state) const {
    mailbox().heapState = state;
    fenceSystem();
  }

  uint64_t addressOf(uint32_t granule) const {
    const abi::PoolRegion &region = regionOf(granule);
    return region.address +
           (uint64_t{granule - region.firstGranule} << granuleShift());
  }

  [[gnu::always_inline]] void giveBack(uint32_t first, uint32_t count) const {
    // This thread's stores must not land on the next one's frames.
    fenceDevice();
    clear(first, first + count);
    uint64_t before = fetchAndAdd(&pool.usage, -uint64_t{count});
    // The next launch starts at the beginning again.
    if (static_cast<uint32_t>(before) == count)
      fetchAndAdd(&pool.usage, -(before >> 32 << 32));
  }

  /// Tells the host how the pool is used, seldom enough to cost nothing.
  [[gnu::always_inline]] void report(uint32_t first, uint32_t count,
                                     uint32_t kernel,
                                     uint32_t stackBytes) const {
    raise(pool.deepestBytes, stackBytes);
    if (first + ReportedGranules <= reportExtent(first, count))
      mailbox().sample = uint64_t{kernel} << 32 | stackBytes;
  }

private:
  static constexpr uint32_t Probes = 16;
  static constexpr uint32_t LeastWindow = 256;
  static constexpr uint32_t ReportedGranules = 256;
  /// How often a thread looks for the host's answer before it gives up.
  static constexpr uint32_t HostPolls = 1U << 24;

  volatile abi::PoolMailbox &mailbox() const {
    return *at<volatile abi::PoolMailbox>(pool.mailbox);
  }
  /// Gives the end of the run, rounded up.
  [[gnu::always_inline]] uint32_t reportExtent(uint32_t first,
                                               uint32_t count) const {
    uint32_t end = ((first + count - 1) | (ReportedGranules - 1)) + 1;
    if (raise(pool.extent, end))
      mailbox().extent = loadFresh(&pool.extent);
    return end;
  }
  const abi::PoolRegion &regionOf(uint32_t granule) const {
    const abi::PoolRegion *region = pool.regions;
    while (granule >= region->endGranule)
      ++region;
    return *region;
  }
  uint32_t *wordOf(uint32_t granule) const {
    return reinterpret_cast<uint32_t *>(&pool + 1) + granule / 32;
  }
  static uint32_t nextWord(uint32_t granule) { return (granule | 31) + 1; }
  /// The bits from `first` on that are in its word, and before `end`.
  static uint32_t maskOf(uint32_t first, uint32_t end) {
    return UINT32_MAX >> (32 - (least(end, nextWord(first)) - first))
                             << first % 32;
  }

  /// Returns whether the word was less.
  static bool raise(uint32_t &word, uint32_t value) {
    for (uint32_t seen = loadFresh(&word); seen < value;) {
      uint32_t found = exchangeIfEqual(&word, seen, value);
      if (found == seen)
        return true;
      seen = found;
    }
    return false;
  }

  [[gnu::always_inline]] void clear(uint32_t first, uint32_t end) const {
    for (; first < end; first = nextWord(first))
      fetchAndAdd(wordOf(first), -maskOf(first, end));
  }

  [[gnu::always_inline]] bool claim(uint32_t first, uint32_t end) const {
    for (uint32_t granule = first; granule < end; granule = nextWord(granule)) {
      uint32_t mask = maskOf(granule, end);
      uint32_t taken = fetchAndOr(wordOf(granule), mask) & mask;
      if (taken) {
        fetchAndAdd(wordOf(granule), taken - mask);
        clear(first, granule);
        return false;
      }
    }
    // Nor may this thread's come before the last one's.
    fenceDevice();
    return true;
  }

  /// `first`, if the run is free, or else the next place where one might start.
  [[gnu::always_inline]] uint32_t skipTaken(uint32_t first,
                                            uint32_t end) const {
    for (uint32_t granule = first; granule < end; granule = nextWord(granule)) {
      uint32_t bits = loadFresh(wordOf(granule));
      if (bits == UINT32_MAX)
        return nextWord(granule);
      if (uint32_t taken = bits & maskOf(granule, end))
        return nextWord(granule) - __builtin_clz(taken);
    }
    return first;
  }

  /// Tries the cursor's places, with ever longer steps, and then every place.
  [[gnu::always_inline]] uint32_t find(uint32_t cursor, uint32_t count,
                                       uint32_t used, uint32_t capacity) const {
    uint32_t window = least(
        greatest(LeastWindow, 4U << (31 - __builtin_clz(used))), capacity);
    uint32_t first = cursor % window;
    for (uint32_t probe = 0; first < capacity;) {
      uint32_t edge = regionOf(first).endGranule;
      uint32_t free = edge - first < count ? edge
                      : probe == Probes    ? skipTaken(first, first + count)
                                           : first;
      if (free == first && claim(first, first + count))
        return first;
      if (probe == Probes)
        first = greatest(free, first + 1);
      else if (++probe == Probes)
        first = 0;
      else
        first = static_cast<uint32_t>(
                    fetchAndAdd(&pool.usage,
                                uint64_t{count << (probe - 1)} << 32) >>
                    32) %
                window;
    }
    return None;
  }

  /// Returns whether the host has answered. Many threads may ask at once, and
  /// all copy the same answer.
  [[gnu::always_inline]] bool askForRegion(uint32_t known,
                                           uint32_t granules) const {
    uint32_t answer = known;
    for (uint32_t poll = 0; answer == known; ++poll) {
      if (poll == HostPolls)
        return false;
      // A thread that is slow may overwrite the request with an older one.
      if (poll % 1024 == 1)
        mailbox().request = uint64_t{known + 1} << 32 | granules;
      answer = mailbox().regionCount;
      // The request reaches the host, and the regions are as new as the answer.
      fenceSystem();
    }
    for (uint32_t index = known; index < (answer & ~abi::PoolIsComplete);
         ++index) {
      const volatile abi::PoolRegion &region = mailbox().regions[index];
      pool.regions[index].address = region.address;
      pool.regions[index].firstGranule = region.firstGranule;
      pool.regions[index].endGranule = region.endGranule;
    }
    // Whoever sees the count must see the regions.
    fenceDevice();
    raise(pool.regionCount, answer);
    return true;
  }

  abi::SegmentPool &pool;
};

} // namespace warpstack::device
