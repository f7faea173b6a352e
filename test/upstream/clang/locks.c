// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Threads of several teams update one counter in `critical`, and another under
// a lock.
//
// RUN: %cc -O2 %s -o %t && %passes-on-schedules %t
// FAULT: FAIL line|setCriticalLock|hardware exception|hardware trap

#include "check.h"

#include <omp.h>

enum { Trips = 200 };

int main(void) {
  int inCritical = 0, underLock = 0;
  omp_lock_t lock;
#pragma omp target data map(alloc : lock)
  {
#pragma omp target map(alloc : lock)
    omp_init_lock(&lock);
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(96) \
    map(inCritical, underLock) map(alloc : lock)
    for (int i = 0; i < Trips; i++) {
#pragma omp critical
      inCritical++;
      omp_set_lock(&lock);
      underLock++;
      omp_unset_lock(&lock);
    }
  }
  EXPECT(inCritical == Trips);
  EXPECT(underLock == Trips);
  puts("ok");
}
