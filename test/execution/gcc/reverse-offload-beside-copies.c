// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// While a region waits for the host, another thread maps, copies and frees.
//
// REQUIRES: gcc-13+
// RUN: %cc -O2 %s -o %t && %passes-on-device %t

#pragma omp requires reverse_offload

#include "check.h"

#include <pthread.h>

static void *copyBothWays(void *result) {
  int values[2] = {3, 4};
#pragma omp target enter data map(to : values)
  values[1] = 0;
#pragma omp target exit data map(from : values)
  *(int *)result = values[1];
  return NULL;
}

static NOINLINE int inAnotherThread(void) {
  pthread_t thread;
  int result = 0;
  EXPECT(pthread_create(&thread, NULL, copyBothWays, &result) == 0);
  pthread_join(thread, NULL);
  return result;
}

int main(void) {
  int result = 0;
#pragma omp target map(result)
  {
    int copied = 0;
#pragma omp target device(ancestor : 1) map(copied)
    copied = inAnotherThread();
    result = copied + 1;
  }
  EXPECT(result == 5);
  puts("ok");
}
