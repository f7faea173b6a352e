// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Simd loops end, or start, within 32 steps of their counter's limit.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: FAIL line|gpusim

#include "check.h"

#include <limits.h>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)

// Counts the trips on the device, and finds the last. A counter that has
// wrapped traps, or the loop would take billions more.
#define CHECK_LOOP(Type, from, relation, to, by)                               \
  do {                                                                         \
    volatile Type hidden[] = {from, to};                                       \
    Type start = hidden[0], end = hidden[1], last = 0, expectedLast = 0;       \
    int trips = 0, expected = 0;                                               \
    for (Type i = start; i relation end; i += by)                              \
      expected++, expectedLast = i;                                            \
    PRAGMA(omp target map(trips, last))                                        \
    PRAGMA(omp simd reduction(+ : trips) lastprivate(last))                    \
    for (Type i = start; i relation end; i += by) {                            \
      if (i relation start)                                                    \
        __builtin_trap();                                                      \
      trips++, last = i;                                                       \
    }                                                                          \
    EXPECT(trips == expected && (!trips || last == expectedLast));             \
  } while (0)

int main(void) {
  CHECK_LOOP(int, INT_MAX - 40, <, INT_MAX, 1);
  CHECK_LOOP(int, INT_MAX - 3, <, 0, 1);
  CHECK_LOOP(int, INT_MIN + 100, >, INT_MIN + 3, -3);
  CHECK_LOOP(int, 0, <, 1000000000, 100000000);
  CHECK_LOOP(int, 0, <, 100, 3);
  CHECK_LOOP(unsigned, UINT_MAX - 70, <, UINT_MAX - 2, 2);
  CHECK_LOOP(unsigned, 0, <, 5, 2);
  CHECK_LOOP(long, LONG_MAX - 33, <, LONG_MAX, 1);
  CHECK_LOOP(unsigned long, ULONG_MAX - 5, <, ULONG_MAX, 1);
  puts("ok");
}
