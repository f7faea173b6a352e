// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// libgomp's team barriers, for a program that makes tasks: see the GCC plugin's
// TaskBarriers.h. A thread that waits polls, so none has to be woken.
//
// These run between libgomp's own frames, and so may use the red zone.
#pragma omp declare target
namespace {

/// The start of gomp_barrier_t, on either target.
struct Barrier {
  unsigned threads;
  /// A count of the rounds, above the flags.
  unsigned generation;
  unsigned awaited, awaitedAtEnd;
};

constexpr unsigned OneRound = 8;
/// In `generation`.
constexpr unsigned HasQueuedTasks = 1;
/// In a thread's state, which is otherwise its round.
constexpr unsigned CameLast = 1;

} // namespace

/// Runs queued tasks. Once all threads are there and no task is left, one of
/// the calls starts the next round.
extern "C" void gomp_barrier_handle_tasks(unsigned state);

namespace {

[[gnu::always_inline]] inline unsigned generationOf(Barrier &barrier) {
  return __atomic_load_n(&barrier.generation, __ATOMIC_ACQUIRE);
}

[[gnu::always_inline]] inline unsigned arrive(Barrier &barrier,
                                              unsigned &awaited) {
  unsigned round = generationOf(barrier) & -OneRound;
  if (__atomic_sub_fetch(&awaited, 1, __ATOMIC_ACQ_REL) != 0)
    return round;
  awaited = barrier.threads;
  return round | CameLast;
}

[[gnu::always_inline]] inline void workUntilAllAreDone(Barrier &barrier,
                                                       unsigned state) {
  if (state & CameLast) {
    barrier.awaited = barrier.threads;
    gomp_barrier_handle_tasks(state);
  }
  unsigned round = state & -OneRound;
  for (unsigned now; ((now = generationOf(barrier)) & -OneRound) == round;)
    if (now & HasQueuedTasks)
      gomp_barrier_handle_tasks(round);
}

} // namespace

#define WARPSTACK_STAND_IN extern "C" [[gnu::no_stack_protector]]

WARPSTACK_STAND_IN void __warpstack_gomp_team_barrier_wait(Barrier &barrier) {
  workUntilAllAreDone(barrier, arrive(barrier, barrier.awaited));
}

WARPSTACK_STAND_IN void
__warpstack_gomp_team_barrier_wait_final(Barrier &barrier) {
  workUntilAllAreDone(barrier, arrive(barrier, barrier.awaitedAtEnd));
}

WARPSTACK_STAND_IN void __warpstack_gomp_team_barrier_wait_end(Barrier &barrier,
                                                               unsigned state) {
  workUntilAllAreDone(barrier, state);
}

WARPSTACK_STAND_IN void __warpstack_gomp_team_barrier_wake(Barrier &, int) {}

// Only a nested team uses this one, and the plugin gives that one thread.
WARPSTACK_STAND_IN void __warpstack_gomp_barrier_wait(Barrier &barrier) {
  if (barrier.threads != 1)
    __builtin_trap();
}

// A device does not read OMP_CANCELLATION, so nothing is ever cancelled.

WARPSTACK_STAND_IN void __warpstack_gomp_team_barrier_cancel(void *) {
  __builtin_trap();
}

WARPSTACK_STAND_IN bool
__warpstack_gomp_team_barrier_wait_cancel(Barrier &barrier) {
  __warpstack_gomp_team_barrier_wait(barrier);
  return false;
}

WARPSTACK_STAND_IN bool
__warpstack_gomp_team_barrier_wait_cancel_end(Barrier &barrier,
                                              unsigned state) {
  __warpstack_gomp_team_barrier_wait_end(barrier, state);
  return false;
}
#pragma omp end declare target
