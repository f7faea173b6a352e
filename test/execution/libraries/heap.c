// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Threads of several teams use every function of the heap, pass blocks to each
// other and to later kernels, and take more than the toolchains' heaps have.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// RUN: env GPUSIM_WEAK_MEMORY=1 GPUSIM_SEED=3 %passes-on-device %t

#include "check.h"

#include <omp.h>
#include <stdint.h>
#include <string.h>

enum { Threads = 12, Slots = 5 };

#pragma omp declare target
struct {
  void *(*get)(size_t);
  void (*put)(void *);
} hooks = {malloc, free};
char *kept[Threads], *passed[Slots];

static NOINLINE int growsAndShrinks(int id) {
  char *block = NULL;
  int good = 1, bytes = 0;
  for (int next = 1 + id; next < 20000; next = 3 * next + 1) {
    block = realloc(block, next);
    good &=
        holds(block, bytes < 99 ? bytes : 99, id) && !((uintptr_t)block & 15);
    fill(block, next < 99 ? next : 99, id);
    bytes = next;
    block[next - 1] = (char)(id + 7 * (next - 1));
  }
  block = realloc(block, 9);
  good &= holds(block, 9, id);
  free(block);
  return good;
}

static NOINLINE int aligns(int id) {
  size_t alignment = (size_t)8 << id;
  void *other = NULL;
  char *volatile block = aligned_alloc(alignment, alignment);
  int good = !posix_memalign(&other, alignment, 3) &&
             !(((uintptr_t)block | (uintptr_t)other) % alignment);
  fill(block, 8, id);
  block = realloc(block, 3 * alignment);
  good &= holds(block, 8, id);
  free(block);
  free(other);
  return good;
}

/// Each block is freed by whichever thread takes it out of its slot.
static NOINLINE int passesBlocks(int id) {
  int good = 1;
  for (int round = 0; round < 10; round++) {
    char *block = hooks.get(24);
    fill(block, 24, id + round);
#pragma omp flush
    block = __atomic_exchange_n(&passed[(id + round) % Slots], block,
                                __ATOMIC_RELAXED);
#pragma omp flush
    good &= !block || holds(block, 24, block[0]);
    hooks.put(block);
  }
  return good;
}

static NOINLINE int usesOpenMp(int id) {
  char *block = omp_alloc(100, omp_default_mem_alloc);
  fill(block, 100, id);
  int good = holds(block, 100, id);
  omp_free(block, omp_default_mem_alloc);
  return good;
}
#pragma omp end declare target

int main(void) {
  int good = 0;
#pragma omp target teams distribute parallel for num_teams(3) thread_limit(4)  \
    reduction(+ : good)
  for (int id = 0; id < Threads; id++) {
    good +=
        growsAndShrinks(id) && aligns(id) && passesBlocks(id) && usesOpenMp(id);
    kept[id] = malloc(10 << 20);
    fill(kept[id] + (10 << 20) - 50, 50, id);
  }
  EXPECT(good == Threads);

#pragma omp target map(good)
  {
    for (int id = 0; id < Threads; id++) {
      good -= holds(kept[id] + (10 << 20) - 50, 50, id);
      free(kept[id]);
    }
    void *volatile refused = hooks.get((size_t)1 << 50);
    good += refused != NULL;
  }
  EXPECT(good == 0);
  puts("ok");
}
