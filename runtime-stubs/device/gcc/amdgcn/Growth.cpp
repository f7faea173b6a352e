// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Where the plugin's checks go for a segment. These run in the red zone.
#pragma omp declare target
#include "runtime-stubs/device/growth/Chain.h"

using namespace warpstack;
using namespace warpstack::device;

extern "C" {
/// From the top of the red zone to the wave's record.
extern const uint32_t __warpstack_teams_task_distance;
void __warpstack_set_limit(uint32_t limit) noexcept;
void *__getreent() noexcept;
[[noreturn]] void __warpstack_report_fault(const abi::LaunchBlock &,
                                           abi::FaultKind, uint64_t needed,
                                           uint64_t available,
                                           const char *site) noexcept;
}

namespace {

using Segments = Chain</*GrowsUp=*/true, sizeof(abi::GcnWayBack)>;

void setLatest(const abi::Segment &segment) {
  __warpstack_wave()->launchBlock =
      reinterpret_cast<uint64_t>(&segment) + abi::GcnGrownMark;
}

/// The slice's record is at the top of its red zone.
abi::Segment &describeSlice(uint64_t pointer) {
  auto wave = reinterpret_cast<uint64_t>(__warpstack_wave());
  uint64_t record =
      (wave - __warpstack_teams_task_distance - abi::GcnSegmentAlignment) &
      -abi::GcnSegmentAlignment;
  const auto &given = *at<abi::AppendedArguments>(
      at<abi::GcnArguments>(kernelArguments())->appended);
  uint64_t limit = pointer + roomAbove(pointer);
  auto &slice = *at<abi::Segment>(record);
  Segments::begin(slice, wave + sizeof(abi::GcnWave) - given.bytesPerWarp,
                  limit, record - limit, launchBlock());
  if constexpr (!releases::gccHasGlobalAmdStacks(__GNUC__))
    wayBack(slice).newlibState = reinterpret_cast<uint64_t>(__getreent());
  return slice;
}

/// Gives the segment after the one that has `pointer`, with room for `bytes`.
[[gnu::noinline, gnu::no_stack_protector, gnu::flatten]] abi::Segment &
advance(uint64_t pointer, uint64_t bytes, const char *site) {
  if (!hasPool(launchBlock()))
    __warpstack_report_overflow(bytes - roomAbove(pointer), site);
  abi::Segment &from = latestSegment()
                           ? Segments::find(*latestSegment(), pointer)
                           : describeSlice(pointer);
  abi::Segment &next = Segments::advance(
      Request{reinterpret_cast<uint64_t>(&from), pointer, bytes, site},
      __warpstack_report_fault);
  wayBack(next).limit = from.limit;
  wayBack(next).newlibState = wayBack(from).newlibState;
  setLatest(next);
  return next;
}

} // namespace

#define WARPSTACK_IN_RED_ZONE                                                  \
  extern "C" [[gnu::no_stack_protector, gnu::flatten]]

/// Makes the latest segment one that a function's frame can go in. It starts
/// with a copy of the arguments that are on the stack.
WARPSTACK_IN_RED_ZONE void __warpstack_prepare_call(uint64_t pointer,
                                                    uint32_t frameBytes,
                                                    uint32_t argumentBytes,
                                                    const char *site) {
  abi::Segment &next = advance(
      pointer, frameBytes + (hasPool(launchBlock()) ? argumentBytes : 0), site);
  uint64_t bytes = least<uint64_t>(
      argumentBytes, pointer - at<abi::Segment>(next.previous)->start);
  __builtin_memcpy(at<char>(next.start + argumentBytes - bytes),
                   at<char>(pointer - bytes), bytes);
}

/// Moves to the next segment for an allocation, and gives the stack pointer.
WARPSTACK_IN_RED_ZONE uint64_t __warpstack_move_on(uint64_t pointer,
                                                   uint64_t bytes,
                                                   const char *site) {
  const abi::Segment &next = advance(pointer, bytes, site);
  __warpstack_set_limit(next.limit);
  return next.start;
}

/// Sets the limit for a stack pointer that may be in an earlier segment.
WARPSTACK_IN_RED_ZONE void __warpstack_move_back(uint64_t pointer) {
  if (abi::Segment *latest = latestSegment())
    __warpstack_set_limit(Segments::find(*latest, pointer).limit);
}

/// Gives back the segments after the caller's, since libgomp may end the wave.
WARPSTACK_IN_RED_ZONE void __warpstack_leave_region() {
  if (abi::Segment *latest = latestSegment()) {
    abi::Segment &kept = Segments::find(*latest, stackPointer());
    Segments::releaseAfter(kept);
    setLatest(kept);
  }
}
#pragma omp end declare target
