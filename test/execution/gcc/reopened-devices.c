// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The adapter follows two devices through OpenACC's shutdown and restart, and
// serves a thread that has no context.
//
// REQUIRES: nvptx
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: %cc -O2 -pthread %s -o %t
// RUN: env SIMULATED_ARCH=%arch,%arch %passes-on-device %t
// RUN: printf 'xxxxxxxx' | cmp - log

#include "check.h"

#include <omp.h>
#include <openacc.h>
#include <pthread.h>

static void *appendOnEach(void *unused) {
  for (int device = 0; device < 2; device++) {
#pragma omp target device(device)
    fputc(omp_is_initial_device() ? '!' : 'x', fopen("log", "a"));
  }
  return unused;
}

int main(void) {
  for (int round = 0; round < 2; round++) {
    acc_init(acc_device_nvidia);
    appendOnEach(NULL);
    pthread_t thread;
    EXPECT(pthread_create(&thread, NULL, appendOnEach, NULL) == 0);
    EXPECT(pthread_join(thread, NULL) == 0);
    acc_shutdown(acc_device_nvidia);
  }
  puts("ok");
}
