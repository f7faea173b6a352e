// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A cycle of 200 functions, of several types, that is entered in several
// places.
//
// RUN: %cc -O1 %s -o %t && %passes-on-device %t
// RUN: %expect-stats %t.json 'hardware_stack_peak < 24000'
// RUN: env WARPSTACK_TEST_TINY_SEGMENTS=1 %run -- %t 300 | grep -x ok

#include "check.h"

#pragma omp declare target
#define STEP(name, next)                                                       \
  NOINLINE unsigned next(int, float);                                          \
  static NOINLINE double name##Half(long depth) {                              \
    return next(depth, 2.0F) % 1021;                                           \
  }                                                                            \
  NOINLINE unsigned name(int depth, float weight) {                            \
    return depth ? name##Half(depth - 1) * weight + depth + sizeof #name : 1;  \
  }
#define TEN(p, next)                                                           \
  STEP(p##0, p##1)                                                             \
  STEP(p##1, p##2)                                                             \
  STEP(p##2, p##3)                                                             \
  STEP(p##3, p##4)                                                             \
  STEP(p##4, p##5)                                                             \
  STEP(p##5, p##6)                                                             \
  STEP(p##6, p##7) STEP(p##7, p##8) STEP(p##8, p##9) STEP(p##9, next##0)
TEN(a, bb)
TEN(bb, c)
TEN(c, dd)
TEN(dd, e)
TEN(e, ff)
TEN(ff, g)
TEN(g, hh)
TEN(hh, k)
TEN(k, mm)
TEN(mm, a)

static unsigned run(int depth, int i) {
  return i % 2 ? a0(depth + i, 1) : hh4(depth, 3) + c3Half(i);
}
#pragma omp end declare target

int main(int argc, char **argv) {
  int depth = argc > 1 ? atoi(argv[1]) : 3000;
  unsigned results[4];
#pragma omp target parallel for map(from : results) num_threads(4)
  for (int i = 0; i < 4; i++)
    results[i] = run(depth, i);
  for (int i = 0; i < 4; i++)
    EXPECT(results[i] == run(depth, i));
  puts("ok");
}
