// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OpenACC kernels get a stack with a size and a limit: the private segment, or
// where GCC has stacks in global memory, one from the launch.
//
// DEFINE: %{acc} = warpstack cc %gcc -O2 -g -fopenacc -foffload=amdgcn-amdhsa \
// DEFINE:   -foffload-options=-march=%arch -I %S/../../../Inputs %s -o %t
// RUN: %{acc} && %small-device %passes-on-device %t
// RUN: %expect-stats %t.json 'launches == 2' \
// RUN:   'stack_allocations %if gcc-13+ %{ > %} %else %{ == %} 0'
//
// RUN: %fails %small-device %run -- %t 100000000 2>&1 \
// RUN:   | FileCheck %s --check-prefix=%if gcc-13+ %{LAUNCH%} %else %{CHECK%}
// RUN: %if !gcc-13+ %{ %{acc} -foffload-options=-mstack-size=2200000 %}
// RUN: %small-device GCN_STACK_SIZE=2200000 %run -- %t 2000000 | grep -x ok
//
// No gang is left out to save memory.
// RUN: %if gcc-13+ %{ %fails %small-device %run --memory-limit 1M -- %t 2>&1 \
// RUN:   | grep WARPSTACK_MEMORY_LIMIT %}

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
  // LAUNCH: warpstack: stack overflow in kernel
  // LAUNCH-NEXT: in function variable at {{.*}}openacc.c:[[#@LINE+4]]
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
