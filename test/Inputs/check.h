// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// For self-checking test programs.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition)                                                      \
  do {                                                                         \
    if (!(condition)) {                                                        \
      printf("FAIL line %d: %s\n", __LINE__, #condition);                      \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)

#define NOINLINE __attribute__((noinline))

#pragma omp declare target
// Neither can be seen through, so the memory must really exist.
static NOINLINE __attribute__((unused)) void fill(volatile char *bytes,
                                                  long count, int seed) {
  for (long i = 0; i < count; i++)
    bytes[i] = (char)(seed + 7 * i);
}

static NOINLINE __attribute__((unused)) int holds(const volatile char *bytes,
                                                  long count, int seed) {
  for (long i = 0; i < count; i++)
    if (bytes[i] != (char)(seed + 7 * i))
      return 0;
  return 1;
}
#pragma omp end declare target

// Defines main, which passes if function(i) is true for each of `threads`.
#define MAIN_ON_THREADS(threads, function)                                     \
  int main(void) {                                                             \
    int good[threads];                                                         \
    _Pragma("omp target teams distribute parallel for map(from : good)") for ( \
        int i = 0; i < (threads); i++) good[i] = function(i);                  \
    for (int i = 0; i < (threads); i++)                                        \
      EXPECT(good[i]);                                                         \
    puts("ok");                                                                \
    return 0;                                                                  \
  }
