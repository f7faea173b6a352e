// Teams take turns to add to a plain variable, under each kind of lock.
//
// RUN: %cc -O2 %s -o %t && %passes-on-schedules %t
// FAULT: Trips

#include "../Inputs/locks.h"

int main(void) {
  ADD_UNDER(!__atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE),
            __atomic_exchange_n(lock, 0, __ATOMIC_RELEASE));
  ADD_UNDER(__atomic_compare_exchange_n(lock, &unheld, 1, 0, __ATOMIC_ACQUIRE,
                                        __ATOMIC_RELAXED),
            __atomic_fetch_sub(lock, 1, __ATOMIC_SEQ_CST));
  puts("ok");
}
