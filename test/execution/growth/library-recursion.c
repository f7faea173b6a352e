// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Cycles through a library's callback and through tasks. Some stay on the
// hardware stack, which then has room for 64 levels with nothing set.
//
// RUN: %cc -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cc -O2 %s -o %t && %passes-on-device %t

#include "check.h"

#pragma omp declare target
static long sortAt(int depth);

static int compare(const void *left, const void *right) {
  long *first = (long *)left, *second = (long *)right;
  long *deeper = first[0] > second[0] ? first : second;
  if (!deeper[1])
    deeper[1] = sortAt(deeper[0] - 1);
  return first[0] > second[0] ? 1 : -1;
}

static long sortAt(int depth) {
  long pairs[2][2] = {{depth, 0}, {0, 0}};
  if (depth == 0)
    return 1;
  qsort(pairs, 2, sizeof *pairs, compare);
  return pairs[1][1] + depth;
}

static long spawn(int depth) {
  long below = 0;
  if (depth == 0)
    return 1;
#pragma omp task shared(below)
  below = spawn(depth - 1);
#pragma omp taskwait
  return below + depth;
}
#pragma omp end declare target

int main(int argc, char **argv) {
  (void)argv;
  int depth = 63 + argc;
  long sorted, spawned;
#pragma omp target map(from : sorted)
  sorted = sortAt(depth);
#pragma omp target map(from : spawned)
  spawned = spawn(depth);
  EXPECT(sorted == 1 + depth * (depth + 1) / 2);
  EXPECT(spawned == sorted);
  puts("ok");
}
