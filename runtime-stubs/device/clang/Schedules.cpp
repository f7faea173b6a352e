// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Stands in for __kmpc_dispatch_init and __kmpc_dispatch_next, which divide a
// loop among a team as it runs. Clang gives them bounds that count up by one,
// and that include the last trip.
#include "entry-abi/Entry.h"

extern "C" {
int omp_get_num_threads();
int omp_get_thread_num();
void __kmpc_barrier(void *place, int thread);
}

namespace {

/// As in OpenMP's kmp_sched_t. The bits above are modifiers.
constexpr uint32_t KindMask = 0xffff;
enum Kind : uint32_t { Dynamic = 35, Guided = 36, FirstOrdered = 64 };

/// How many chunks of the team's current loop have been taken.
[[clang::loader_uninitialized]]
__attribute__((address_space(3))) uint64_t taken;

struct Schedule {
  uint64_t first, last;
  uint64_t chunkTrips, chunks;
  /// Chunks go round in turn, unless `stride` is zero. Then the team shares.
  uint64_t nextChunk, stride;
};
static_assert(sizeof(Schedule) == warpstack::abi::ScheduleWords * 8);

[[gnu::always_inline]] void start(Schedule &loop, void *place, uint32_t kind,
                                  uint64_t first, uint64_t last, bool isEmpty,
                                  int64_t chunkTrips) {
  uint64_t threads = omp_get_num_threads();
  uint64_t thread = omp_get_thread_num();
  // The device's setting for `schedule(runtime)` is always this one.
  loop = {first, last, 1, isEmpty ? 0 : last - first + 1, thread, threads};
  if (isEmpty)
    return;
  // An `ordered` block waits for nothing on the device.
  if (threads == 1 || kind >= FirstOrdered) {
    loop.chunkTrips = loop.chunks;
    loop.chunks = 1;
  } else if (kind == Dynamic || kind == Guided) {
    loop.chunkTrips = chunkTrips < 1 ? 1 : chunkTrips;
    loop.chunks = (last - first) / loop.chunkTrips + 1;
    loop.stride = 0;
    // After `nowait`, some threads may still be in the loop before.
    __kmpc_barrier(place, thread);
    if (thread == 0)
      __scoped_atomic_store_n(&taken, 0, __ATOMIC_RELAXED,
                              __MEMORY_SCOPE_WRKGRP);
    __kmpc_barrier(place, thread);
  }
}

template <typename Index>
[[gnu::always_inline]] bool takeChunk(Schedule &loop, int &isLast, Index &first,
                                      Index &last) {
  uint64_t chunk = loop.stride
                       ? loop.nextChunk
                       : __scoped_atomic_fetch_add(&taken, 1, __ATOMIC_RELAXED,
                                                   __MEMORY_SCOPE_WRKGRP);
  if (chunk >= loop.chunks)
    return false;
  loop.nextChunk += loop.stride;
  isLast = chunk + 1 == loop.chunks;
  first = loop.first + chunk * loop.chunkTrips;
  last = isLast ? loop.last : first + loop.chunkTrips - 1;
  return true;
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WARPSTACK_DEFINE_SCHEDULE(suffix, Index, Step)                         \
  extern "C" void __warpstack_schedule_init_##suffix(                          \
      Schedule &loop, void *place, int, uint32_t kind, Index first,            \
      Index last, Step, Step chunkTrips) {                                     \
    start(loop, place, kind &KindMask, first, last, last < first, chunkTrips); \
  }                                                                            \
  extern "C" int __warpstack_schedule_next_##suffix(                           \
      Schedule &loop, void *, int, int *isLast, Index *first, Index *last,     \
      Step *step) {                                                            \
    *step = 1;                                                                 \
    return takeChunk(loop, *isLast, *first, *last);                            \
  }
// NOLINTEND(bugprone-macro-parentheses)

WARPSTACK_DEFINE_SCHEDULE(4, int32_t, int32_t)
WARPSTACK_DEFINE_SCHEDULE(4u, uint32_t, int32_t)
WARPSTACK_DEFINE_SCHEDULE(8, int64_t, int64_t)
WARPSTACK_DEFINE_SCHEDULE(8u, uint64_t, int64_t)
