// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Teams take turns to add to plain variables, under each kind of lock.
//
// RUN: %cc -O2 %s -o %t && %passes-on-schedules %t
// FAULT: Trips

#include "../Inputs/locks.h"

int main(void) {
  ADD_UNDER(!__atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE),
            __atomic_store_n(lock, 0, __ATOMIC_RELEASE));
  ADD_UNDER(__atomic_compare_exchange_n(lock, &unheld, 1, 0, __ATOMIC_ACQUIRE,
                                        __ATOMIC_RELAXED),
            __atomic_fetch_sub(lock, 1, __ATOMIC_SEQ_CST));
  ADD_UNDER(!__sync_lock_test_and_set(lock, 1), __sync_lock_release(lock));
  ADD_UNDER(!__atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE),
            (__atomic_thread_fence(__ATOMIC_RELEASE),
             __atomic_store_n(lock, 0, __ATOMIC_RELAXED)));

  for (int round = 0; round < 12; round++) {
    int ones = 0, twos = 0;
#pragma omp target teams distribute parallel for num_teams(8) thread_limit(2)  \
    reduction(+ : ones, twos)
    for (int i = 0; i < Trips; i++) {
      ones++;
      twos += 2;
    }
    EXPECT(ones == Trips && twos == 2 * Trips);
  }
  puts("ok");
}
