// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// No lock is held while a kernel runs: two kernels wait for each other, which
// they can do only if the second starts before the first has ended.
//
// REQUIRES: nvptx
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// RUN: %expect-stats %t.json 'stack_allocations == 2'

#include "check.h"

#include <omp.h>

// The regions map nothing, since a copy would wait for the running kernel.
#pragma omp declare target
int arrived, met;

static void meet(void) {
  __atomic_fetch_add(&arrived, 1, __ATOMIC_SEQ_CST);
  for (long poll = 0; poll < 100000000; poll++) {
    if (__atomic_fetch_add(&arrived, 0, __ATOMIC_SEQ_CST) == 2) {
      __atomic_fetch_add(&met, 1, __ATOMIC_SEQ_CST);
      return;
    }
  }
}
#pragma omp end declare target

int main(void) {
#pragma omp parallel num_threads(2)
#pragma omp target
  meet();
#pragma omp target update from(met)
  EXPECT(met == 2);
  puts("ok");
}
