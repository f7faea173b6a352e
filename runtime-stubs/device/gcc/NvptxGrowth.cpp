// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Where the plugin's checks go for a segment. These run when the stack is full,
// so they have no frames. `word` is the thread's limit, as its checks load it.
#pragma omp declare target
#include "runtime-stubs/device/growth/Chain.h"

using namespace warpstack;
using namespace warpstack::device;

namespace {

using Segments = Chain</*GrowsUp=*/false, /*LeadBytes=*/0>;

abi::Segment &segmentOf(uint64_t word) {
  return *at<abi::Segment>(word - abi::NvptxGrownMark);
}

uint64_t wordFor(const abi::Segment &segment) {
  return reinterpret_cast<uint64_t>(&segment) + abi::NvptxGrownMark;
}

} // namespace

extern "C" {

[[noreturn]] void __warpstack_report_fault(const abi::LaunchBlock &,
                                           abi::FaultKind, uint64_t needed,
                                           uint64_t available,
                                           const char *site) noexcept;

/// Makes the word name a segment with room for `bytes`: the one that has
/// `pointer`, or the next. Returns false if the launch's stacks do not grow.
/// `start` is that of the slice, or zero if its record has that.
[[gnu::flatten]] bool __warpstack_make_room(uint64_t *word, uint64_t launch,
                                            uint64_t start,
                                            uint32_t redZoneBytes,
                                            uint64_t pointer, uint64_t bytes,
                                            const char *site) {
  if (!hasPool(launch))
    return false;
  if (uint64_t limit = *word; limit < abi::NvptxGrownMark) {
    auto &slice =
        *at<abi::Segment>(limit - redZoneBytes - sizeof(abi::Segment));
    Segments::begin(slice, start ? start : slice.start, limit, redZoneBytes,
                    launch);
    *word = wordFor(slice);
  }
  abi::Segment *segment = &Segments::find(segmentOf(*word), pointer);
  if (!Segments::fits(*segment, pointer, bytes))
    segment = &Segments::advance(
        Request{reinterpret_cast<uint64_t>(segment), pointer, bytes, site},
        __warpstack_report_fault);
  *word = wordFor(*segment);
  return true;
}

/// Gives back the segments after the one that has `pointer`, or all of them.
[[gnu::flatten]] void __warpstack_release_segments(uint64_t *word,
                                                   uint64_t pointer) {
  abi::Segment &kept = Segments::find(segmentOf(*word), pointer);
  Segments::releaseAfter(kept);
  *word = kept.previous ? wordFor(kept) : kept.limit;
}

} // extern "C"
#pragma omp end declare target
