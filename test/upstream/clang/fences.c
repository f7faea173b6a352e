// Locks that are made of fences, and of loads and stores with an order.
//
// RUN: %cc -O2 %s -o %t && %passes-on-schedules %t
// FAULT: Cannot select

#include "../Inputs/locks.h"

int main(void) {
  ADD_UNDER(!__atomic_exchange_n(lock, 1, __ATOMIC_RELAXED) &&
                __atomic_load_n(lock, __ATOMIC_ACQUIRE),
            __atomic_store_n(lock, 0, __ATOMIC_RELEASE));
  ADD_UNDER(!__atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE),
            (__atomic_thread_fence(__ATOMIC_RELEASE),
             __atomic_store_n(lock, 0, __ATOMIC_RELAXED)));
  puts("ok");
}
