// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Code that counts with atomic operations is handed a local, or else not.
//
// RUN: %cc -O0 %s -o %t && %passes-on-device %t
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: local memory|private memory

#include "check.h"

#pragma omp declare target
struct Counter {
  int *count;
};

static __attribute__((noinline)) int count(const struct Counter *counter) {
  int expected = -1;
  __atomic_compare_exchange_n(counter->count, &expected, 0, 0, __ATOMIC_RELAXED,
                              __ATOMIC_RELAXED);
  __atomic_fetch_add(counter->count, 2, __ATOMIC_ACQ_REL);
  return __atomic_load_n(counter->count, __ATOMIC_ACQUIRE);
}
#pragma omp end declare target

int main(void) {
  int results[64], shared = 0;
#pragma omp target parallel for map(from : results) map(shared)
  for (int i = 0; i < 64; i++) {
    int own = i % 4 ? i : -1;
    struct Counter counter = {i % 2 ? &shared : &own};
    results[i] = count(&counter) == own ? own : -1;
  }
  for (int i = 0; i < 64; i += 2)
    EXPECT(results[i] == (i % 4 ? i + 2 : 2));
  EXPECT(shared == 64);
  puts("ok");
}
