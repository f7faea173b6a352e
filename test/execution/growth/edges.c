// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each kind of frame and allocation works when it is the first in a segment,
// and what was on the stack before stays where it is.
//
// RUN: export WARPSTACK_TEST_TINY_SEGMENTS=1 GPUSIM_MULTIPROCESSORS=2
// RUN: %cc -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
//
// Threads take the segments that others have given back.
// RUN: for seed in 1 2 3; do env GPUSIM_WEAK_MEMORY=1 GPUSIM_SEED=$seed \
// RUN:   %passes-on-device %t || exit; done

#include "check.h"

#pragma omp declare target
typedef struct {
  long members[40];
} Large;

/// Under GCC for AMD most of these come on the stack.
static NOINLINE long takeMany(char a, long b, Large large, double c, int d,
                              long e, short f) {
  char mine[1500];
  fill(mine, 20, d);
  return a + b + large.members[d % 40] + (long)c + e + f + holds(mine, 20, d);
}

static NOINLINE Large giveLarge(int seed) {
  char mine[1500];
  Large large;
  fill(mine, 8, seed);
  for (int i = 0; i < 40; i++)
    large.members[i] = i * seed + holds(mine, 8, seed);
  return large;
}

/// Leaves its scopes by each way that there is, with later ones in larger
/// segments.
static NOINLINE int scopes(int seed) {
  int good = 1;
  char outer[seed % 7 + 30];
  fill(outer, 30, seed);
  for (int round = 0; round < 5; round++) {
    char first[(round * 300 + seed) % 1000 + 10];
    fill(first, 10, round);
    for (int inner = 0; inner < 3; inner++) {
      char second[inner * 2000 + round + 10];
      fill(second, 10, inner);
      char *kept = round == 9 ? __builtin_alloca(inner) : first;
      good &= takeMany(0, 0, giveLarge(0), 0, 0, 0, 0) == 2 &&
              holds(second, 10, inner) && holds(kept, 10, round);
      if (inner == 1 && round % 2)
        goto next;
      if (round == 4 && seed % 2)
        return good && holds(outer, 30, seed);
    }
  next:
    good &= holds(first, 10, round);
  }
  return good && holds(outer, 30, seed);
}

static NOINLINE int aligned(int seed) {
  _Alignas(512) char fixed[1100];
  fill(fixed, 16, seed);
  volatile unsigned long address = (unsigned long)fixed;
  return address % 512 == 0 && holds(fixed, 16, seed);
}

/// Two calls a level, with an allocation before and between them.
static NOINLINE int tree(int depth, int seed) {
  char before[seed % 50 + 8];
  fill(before, 8, seed);
  if (depth == 0)
    return 1;
  int left = tree(depth - 1, seed * 3 + 1);
  char *between = __builtin_alloca(depth * 100);
  fill(between, 8, depth);
  int right = tree(depth - 1, seed + 5);
  return holds(before, 8, seed) && holds(between, 8, depth) ? left + right : 0;
}

/// Its lanes have too many variables for local memory, and call nothing.
static NOINLINE void inLanesOfLeaf(int *good, int count) {
#pragma omp simd
  for (int lane = 0; lane < count; lane++) {
    int mine[40];
    for (int *at = mine; at < mine + count; at++)
      *at = lane * (at - mine);
    good[lane] &= mine[lane] == lane * lane;
  }
}

/// The C library has state for each thread, which it must find from anywhere.
static NOINLINE int usesHeap(int seed) {
  char mine[1500];
  fill(mine, 8, seed);
  char *volatile block = malloc(8);
  int good = block && holds(mine, 8, seed);
  free(block);
  return good;
}

static NOINLINE int inLanes(int seed) {
  int good[40];
#pragma omp simd
  for (int lane = 0; lane < 40; lane++)
    good[lane] = tree(lane % 3, seed + lane) == 1 << lane % 3 && aligned(lane);
  inLanesOfLeaf(good, 40 - seed % 2);
  for (int lane = 0; lane < 40; lane++)
    if (!good[lane])
      return 0;
  return 1;
}

static int works(int id) {
  char text[40];
  snprintf(text, sizeof text, "%d %d %d %d %d %d %ld", 1, 2, 3, 4, 5, 6, 7L);
  return takeMany(1, 2, giveLarge(id), 3, id, 4, 5) == 17 + id % 40 * id &&
         scopes(id) && aligned(id) && tree(3, id) == 8 && inLanes(id) &&
         usesHeap(id) && text[0] == '1' && text[12] == '7';
}
#pragma omp end declare target

MAIN_ON_THREADS(48, works)
