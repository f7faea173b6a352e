// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The plugin sends each taskloop here. libgomp puts a record for every task on
// the stack, with no check, and if it does not defer them, every task's copies
// too. So it gets them once there is known to be room, and a few at a time.
#include <stddef.h>
#include <stdint.h>

#pragma omp declare target
#include "runtime-stubs/device/gcc/Room.h"

namespace {

using warpstack::device::withRoomFor;

using Body = void (*)(void *);
using Copier = void (*)(void *, void *);

} // namespace

extern "C" {
int omp_get_num_threads();
void GOMP_taskgroup_start();
void GOMP_taskgroup_end();
void GOMP_taskgroup_reduction_register(uintptr_t *);
void GOMP_taskloop(Body, void *, Copier, long, long, unsigned, unsigned long,
                   int, long, long, long);
void GOMP_taskloop_ull(Body, void *, Copier, long, long, unsigned,
                       unsigned long, int, unsigned long long,
                       unsigned long long, unsigned long long);
}

namespace {

enum Flag : unsigned {
  CountsUp = 1U << 8,
  HasGrainsize = 1U << 9,
  MayDefer = 1U << 10,
  NoGroup = 1U << 11,
  HasReduction = 1U << 12,
  Strict = 1U << 14,
};

/// At least the size of libgomp's record of a task.
constexpr uint64_t RecordBytes = 256;
/// libgomp defers no more than this many tasks for each thread.
constexpr uint64_t MostDeferred = 64;
constexpr uint64_t BatchBytes = 16 << 10;

/// The start of the block that GCC passes for a taskloop with a reduction.
struct ReductionHead {
  uint64_t start, end;
  uintptr_t *reductions;
};

constexpr uint64_t min(uint64_t left, uint64_t right) {
  return left < right ? left : right;
}

struct Taskloop {
  uint64_t countTrips() const {
    bool up = isSigned ? int64_t(step) > 0 : flags & CountsUp;
    uint64_t low = up ? start : end, high = up ? end : start;
    if (isSigned ? int64_t(low) >= int64_t(high) : low >= high)
      return 0;
    return (high - low - 1) / (up ? step : -step) + 1;
  }

  bool hasFixedGrain() const { return flags & HasGrainsize && flags & Strict; }

  uint64_t countTasks(uint64_t trips) const {
    if (!(flags & HasGrainsize))
      return min(request ? request : omp_get_num_threads(), trips);
    if (hasFixedGrain())
      return trips / request + (trips % request != 0);
    return trips < request ? min(trips, 1) : trips / request;
  }

  bool mayDefer(uint64_t tasks) const {
    return flags & MayDefer && tasks <= MostDeferred * omp_get_num_threads();
  }

  uint64_t bytesATask() const { return RecordBytes + copyBytes + alignment; }

  uint64_t chooseBatch(uint64_t tasks) const {
    return min(tasks, BatchBytes / bytesATask() + 1);
  }

  void passToLibgomp() const {
    if (isSigned)
      GOMP_taskloop(body, data, copier, copyBytes, alignment, flags, request,
                    priority, start, end, step);
    else
      GOMP_taskloop_ull(body, data, copier, copyBytes, alignment, flags,
                        request, priority, start, end, step);
  }

  /// Each task gets the trips that it would have had: an equal share, and one
  /// more for the first few.
  void passInBatches(uint64_t trips, uint64_t tasks, uint64_t batch) const {
    Taskloop part = *this;
    part.flags = (flags | NoGroup) & ~HasReduction;
    if (!hasFixedGrain())
      part.flags &= ~(HasGrainsize | Strict);
    if (!mayDefer(tasks))
      part.flags &= ~MayDefer;
    for (; tasks > 0; part.start = part.end) {
      uint64_t count = min(batch, tasks);
      uint64_t share =
          hasFixedGrain() ? min(count * request, trips)
                          : count * (trips / tasks) + min(count, trips % tasks);
      tasks -= count;
      trips -= share;
      part.request = hasFixedGrain() ? request : count;
      part.end = tasks ? part.start + share * step : end;
      part.passToLibgomp();
    }
  }

  void run() const {
    uint64_t trips = countTrips();
    uint64_t tasks = countTasks(trips);
    // With nothing to copy, it keeps only a pointer to each deferred task.
    uint64_t batch = copier ? chooseBatch(tasks) : tasks;
    uint64_t bytes = copier            ? batch * bytesATask()
                     : mayDefer(tasks) ? tasks * sizeof(void *)
                                       : 0;
    withRoomFor(bytes, [&] { pass(trips, tasks, batch); });
  }

  void pass(uint64_t trips, uint64_t tasks, uint64_t batch) const {
    if (batch == tasks)
      return passToLibgomp();
    if (!(flags & NoGroup))
      GOMP_taskgroup_start();
    if (flags & HasReduction)
      GOMP_taskgroup_reduction_register(
          static_cast<ReductionHead *>(data)->reductions);
    passInBatches(trips, tasks, batch);
    if (!(flags & NoGroup))
      GOMP_taskgroup_end();
  }

  Body body;
  void *data;
  Copier copier;
  uint64_t copyBytes, alignment;
  unsigned flags;
  /// The number of tasks, or the grain size.
  uint64_t request;
  int priority;
  uint64_t start, end, step;
  bool isSigned;
};

} // namespace

extern "C" {

void __warpstack_checked_GOMP_taskloop(Body body, void *data, Copier copier,
                                       uint64_t copyBytes, uint64_t alignment,
                                       unsigned flags, uint64_t request,
                                       int priority, uint64_t start,
                                       uint64_t end, uint64_t step) {
  Taskloop{body,    data,     copier, copyBytes, alignment, flags,
           request, priority, start,  end,       step,      /*isSigned=*/true}
      .run();
}

void __warpstack_checked_GOMP_taskloop_ull(Body body, void *data, Copier copier,
                                           uint64_t copyBytes,
                                           uint64_t alignment, unsigned flags,
                                           uint64_t request, int priority,
                                           uint64_t start, uint64_t end,
                                           uint64_t step) {
  Taskloop{body,    data,     copier, copyBytes, alignment, flags,
           request, priority, start,  end,       step,      /*isSigned=*/false}
      .run();
}

} // extern "C"
#pragma omp end declare target
