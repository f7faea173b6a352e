// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Where every thread outgrows its slice, the next launch has larger slices.
//
// RUN: %cc -O2 %s -o %t && env GPUSIM_MULTIPROCESSORS=1 %passes-on-device %t
// RUN: %expect-stats %t.json 'launches == 9' 'stack_allocations <= 4'

#include "check.h"

enum { Threads = 8 };

/// Counts the threads whose second array does not follow their first.
static int countGrown(long few, long many) {
  int grown = 0, arrived = 0;
#pragma omp target teams distribute parallel for num_teams(1)                  \
    thread_limit(Threads) reduction(+ : grown) map(arrived)
  for (int i = 0; i < Threads; i++) {
    char first[few], second[many];
    fill(first, 8, i);
    fill(second, 8, i);
    // All have their arrays at once, whatever the schedule.
    __atomic_fetch_add(&arrived, 1, __ATOMIC_RELAXED);
    while (__atomic_load_n(&arrived, __ATOMIC_RELAXED) < Threads)
      ;
    long gap = first < second ? second - first - few : first - second - many;
    grown += gap > 256 || !holds(first, 8, i) || !holds(second, 8, i);
  }
  return grown;
}

int main(int argc, char **argv) {
  (void)argv;
  for (int launch = 0; launch < 9; launch++)
    EXPECT(countGrown(8 * argc, 3000000 * argc) == (launch ? 0 : Threads));
  puts("ok");
}
