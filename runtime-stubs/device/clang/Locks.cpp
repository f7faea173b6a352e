// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Stands in for the routines of OpenMP's runtime for locks and `critical`.
#include "runtime-stubs/device/Target.h"

using namespace warpstack::device;

/// Target::lanesInStep, which the pass defines.
extern "C" const uint32_t __warpstack_lanes_in_step;

/// Zero, or a thread's name with a count in the bits below. A nestable lock
/// counts how often it is held. A simple one counts the vain tests by lanes
/// that keep its holder from running.
using Lock = uint64_t;

namespace {

constexpr uint64_t OneThread = 1 << 16, OneBlock = OneThread * 1024;
constexpr uint64_t MostVainTests = 10000;

template <typename Word>
[[gnu::always_inline]] Word load(Word &word) {
  return __scoped_atomic_load_n(&word, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

template <typename Word>
[[gnu::always_inline]] void store(Word &word, Word value) {
  __scoped_atomic_store_n(&word, value, __ATOMIC_RELAXED,
                          __MEMORY_SCOPE_DEVICE);
}

/// Gives what the word was.
template <typename Word>
[[gnu::always_inline]] Word replace(Word &word, Word expected, Word desired) {
  __scoped_atomic_compare_exchange_n(&word, &expected, desired, /*weak=*/false,
                                     __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                     __MEMORY_SCOPE_DEVICE);
  return expected;
}

template <typename Word>
[[gnu::always_inline]] void release(Word &word) {
  fenceDevice();
  store(word, Word{});
}

/// Never zero. Kernels that run at once may share a lock.
[[gnu::always_inline]] uint64_t ownName() {
  // OpenMP's optimizer cannot see through this, and so does not have every
  // thread run a sequential part that asks.
  asm volatile("" ::: "memory");
  constexpr uint64_t Scatter = 0x9e3779b97f4a7c15, Held = 1ULL << 63;
  return Held |
         (((launchNumber() * Scatter >> 27) + blockIndex().x) * OneBlock +
          threadIndex().x * OneThread);
}

[[gnu::always_inline]] bool runsInStep(Lock held, uint64_t name) {
  uint64_t oneWarp = OneThread * __warpstack_lanes_in_step;
  return held / oneWarp == name / oneWarp;
}

[[noreturn, gnu::always_inline]] void failToWait(const char *routine) {
  fail("deadlock: a thread waits for an OpenMP lock that it holds, or that "
       "another lane of its warp holds",
       routine);
}

[[gnu::always_inline]] void acquire(Lock &lock, uint64_t name,
                                    const char *routine) {
  while (Lock held = replace<Lock>(lock, 0, name))
    if (runsInStep(held, name))
      failToWait(routine);
  fenceDevice();
}

/// Gives how often the thread now holds it, or zero if it is not the holder.
[[gnu::always_inline]] int deepen(Lock &lock, uint64_t name) {
  Lock held = load(lock);
  if (held / OneThread != name / OneThread)
    return 0;
  if ((held + 1) % OneThread == 0)
    fail("an OpenMP lock is nested too deeply", "omp_set_nest_lock");
  store(lock, held + 1);
  return static_cast<int>((held + 1) % OneThread);
}

} // namespace

extern "C" {

// The lanes of a warp come one at a time, where they run in step.
void __kmpc_critical(void *, int, uint32_t &word) {
  while (replace<uint32_t>(word, 0, 1)) {
  }
  fenceDevice();
}

void __kmpc_end_critical(void *, int, uint32_t &word) { release(word); }

void omp_init_lock(Lock &lock) { lock = 0; }
void omp_destroy_lock(Lock &) {}
void omp_set_lock(Lock &lock) { acquire(lock, ownName(), "omp_set_lock"); }
void omp_unset_lock(Lock &lock) { release(lock); }

int omp_test_lock(Lock &lock) {
  uint64_t name = ownName();
  Lock held = replace<Lock>(lock, 0, name);
  if (!held)
    fenceDevice();
  else if (held / OneThread != name / OneThread && runsInStep(held, name) &&
           replace(lock, held, held + 1) % OneThread == MostVainTests)
    failToWait("omp_test_lock");
  return !held;
}

void omp_init_nest_lock(Lock &lock) { lock = 0; }
void omp_destroy_nest_lock(Lock &) {}

void omp_set_nest_lock(Lock &lock) {
  uint64_t name = ownName();
  if (!deepen(lock, name))
    acquire(lock, name + 1, "omp_set_nest_lock");
}

void omp_unset_nest_lock(Lock &lock) {
  Lock held = load(lock);
  if (held % OneThread == 1)
    release(lock);
  else
    store(lock, held - 1);
}

int omp_test_nest_lock(Lock &lock) {
  uint64_t name = ownName();
  if (int depth = deepen(lock, name))
    return depth;
  if (replace<Lock>(lock, 0, name + 1))
    return 0;
  fenceDevice();
  return 1;
}

void __kmpc_critical_with_hint(void *place, int thread, uint32_t &word,
                               uint32_t) {
  [[clang::always_inline]] __kmpc_critical(place, thread, word);
}
void omp_init_lock_with_hint(Lock &lock, int) { lock = 0; }
void omp_init_nest_lock_with_hint(Lock &lock, int) { lock = 0; }

} // extern "C"
