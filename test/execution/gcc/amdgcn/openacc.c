// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OpenACC kernels keep the private segment, which gets a size and a limit.
//
// DEFINE: %{acc} = warpstack cc %gcc -O2 -g -fopenacc -foffload=amdgcn-amdhsa \
// DEFINE:   -foffload-options=-march=%arch -I %S/../../../Inputs %s -o %t
// RUN: %{acc} && %small-device %passes-on-device %t
// RUN: %expect-stats %t.json 'launches == 2' 'stack_allocations == 0'
//
// RUN: %fails %small-device %run -- %t 200000 2>&1 | FileCheck %s
// RUN: %{acc} -foffload-options=-mstack-size=220000
// RUN: %small-device %run -- %t 200000 | grep -x ok

#include "check.h"

#include <openacc.h>

#define COUNT 40

// More than GCC alone gives a wave.
#pragma acc routine seq
NOINLINE int fixed(int value) {
  volatile int cells[25000];
  cells[value] = cells[24999 - value] = value;
  return cells[value] * cells[24999 - value];
}

#pragma acc routine seq
NOINLINE int variable(int value, long bytes) {
  // CHECK: warpstack: stack overflow in function variable at {{.*}}openacc.c:[[#@LINE+3]]
  // CHECK-NEXT: -mstack-size=BYTES
  // CHECK-NOT: stack overflow
  volatile char array[bytes];
  array[bytes - 1] = value;
  return array[bytes - 1];
}

int main(int argc, char **argv) {
  long bytes = argc > 1 ? atol(argv[1]) : 30000;
  int good = 0;
#pragma acc parallel loop gang worker num_workers(4) reduction(+ : good)
  for (int i = 0; i < COUNT; i++)
    good += acc_on_device(acc_device_radeon) && fixed(i) == i * i;
#pragma acc parallel loop reduction(+ : good)
  for (int i = 0; i < COUNT; i++)
    good += variable(i, bytes) == i;
  EXPECT(good == 2 * COUNT);
  puts("ok");
}
