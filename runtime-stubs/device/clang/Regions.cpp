// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the workarounds `serial-regions`, `partial-teams` and `tasks` add to
// OpenMP's runtime. Their passes say what the faults are, and where these are
// called.
#include "entry-abi/OpenMpState.h"
#include "runtime-stubs/device/Target.h"

#define WARPSTACK_SHARED __attribute__((address_space(3)))
// Most of each folds away in a kernel whose regions are plain.
#define WARPSTACK_PATCH extern "C" [[gnu::always_inline]]

using namespace warpstack::abi::openmp;
using namespace warpstack::device;

extern WARPSTACK_SHARED Team team asm(WARPSTACK_OPENMP_TEAM);
extern WARPSTACK_SHARED uint32_t isSpmd asm(WARPSTACK_OPENMP_IS_SPMD);
/// The address of a table with each thread's own state, or zero.
extern WARPSTACK_SHARED uint64_t threadTable asm(WARPSTACK_OPENMP_THREADS);
void popThreadState(uint32_t thread) asm(WARPSTACK_OPENMP_POP_STATE);

namespace {

constexpr uint32_t MaxThreads = 1024;
/// In place of the table's address, while its first user clears it.
constexpr uint64_t TableIsBusy = 1;
/// A barrier's word counts the threads below this, and its rounds above.
constexpr uint32_t OneRound = 1 << 16;

[[clang::loader_uninitialized]] Thread *WARPSTACK_SHARED table[MaxThreads];
[[clang::loader_uninitialized]] WARPSTACK_SHARED uint32_t arrivals;

template <typename Word>
Word load(WARPSTACK_SHARED Word &word) {
  return __scoped_atomic_load_n(&word, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
}

uint32_t arrive(uint32_t amount) {
  return __scoped_atomic_fetch_add(&arrivals, amount, __ATOMIC_RELAXED,
                                   __MEMORY_SCOPE_WRKGRP);
}

/// Outside a region, a kernel in generic mode runs on one thread.
void synchronizeOutsideRegion() {
  if (isSpmd)
    synchronizeBlock();
}

[[gnu::always_inline]] uint32_t level() {
  const Thread *own = team.hasThreadStates
                          ? at<Thread *>(threadTable)[threadIndex().x]
                          : nullptr;
  return own ? own->controls.level : team.controls.level;
}

/// The winner does not wait, so the lanes of its warp cannot hold it up.
[[gnu::noinline]] void prepareTable() {
  if (load(threadTable) == 0) {
    uint64_t none = 0;
    if (__scoped_atomic_compare_exchange_n(
            &threadTable, &none, TableIsBusy, /*weak=*/false, __ATOMIC_RELAXED,
            __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP)) {
      for (uint32_t thread = 0; thread < blockSize().x; thread++)
        table[thread] = nullptr;
      fenceBlock();
      __scoped_atomic_store_n(&threadTable,
                              reinterpret_cast<uint64_t>((Thread **)table),
                              __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
    }
  }
  while (load(threadTable) == TableIsBusy) {
  }
  acquireInBlock();
}

} // namespace

WARPSTACK_PATCH void __warpstack_push_thread_state(Thread &state) {
  prepareTable();
  uint32_t thread = threadIndex().x;
  state.outer = table[thread];
  state.controls =
      state.outer ? state.outer->controls : *(const Controls *)&team.controls;
  table[thread] = &state;
  team.hasThreadStates = 1;
}

WARPSTACK_PATCH void __warpstack_pop_task_state(Thread &state) {
  table[threadIndex().x] = state.outer;
  // A team's only thread may now start a region with all the others again.
  if (!state.outer && !isSpmd && team.controls.level == 0)
    team.hasThreadStates = 0;
}

WARPSTACK_PATCH Role __warpstack_enter_region(int isParallel) {
  if (team.controls.level != 0 || team.hasThreadStates)
    return Role::Nested;
  if (isParallel || !isSpmd)
    return Role::Outermost;
  synchronizeBlock();
  return threadIndex().x == 0 ? Role::Outermost : Role::Idle;
}

WARPSTACK_PATCH void __warpstack_leave_region(Role role, int isParallel) {
  if (role == Role::Nested || (isParallel && !team.hasThreadStates))
    return;
  synchronizeOutsideRegion();
  // A routine such as omp_set_num_threads may have left one.
  popThreadState(threadIndex().x);
  synchronizeOutsideRegion();
  team.hasThreadStates = 0;
  synchronizeOutsideRegion();
}

/// Returns whether that was all that the barrier had to do.
WARPSTACK_PATCH bool __warpstack_pass_barrier_alone() {
  // All threads run an SPMD kernel's sequential part.
  if (level() == 0 ? isSpmd : level() == 1 && team.size != 1)
    return false;
  fenceDevice();
  return true;
}

WARPSTACK_PATCH void __warpstack_prepare_partial_barrier() {
  if (isSpmd && team.controls.level == 0 && threadIndex().x == 0)
    arrivals = 0;
}

/// Returns whether the team is a part of its block, and has met. The last
/// thread takes no branch of its own, where the rest of its wave could spin
/// ahead of it.
WARPSTACK_PATCH bool __warpstack_pass_partial_barrier() {
  if (!isSpmd || team.size == 0 || level() != 1)
    return false;
  fenceBlock();
  uint32_t before = arrive(1);
  arrive(before % OneRound == team.size - 1 ? OneRound - team.size : 0);
  while (load(arrivals) / OneRound == before / OneRound) {
  }
  acquireInBlock();
  return true;
}
