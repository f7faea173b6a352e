// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// libgomp's setting is the default of ours.
//
// RUN: %cc -O2 %s -o %t
// RUN: %fails env GCN_STACK_SIZE=16384 %run -- %t 20000 2>&1 | FileCheck %s
// CHECK: stack overflow in kernel
// CHECK: 16384 available
// RUN: env GCN_STACK_SIZE=16384 %run --stack-size 64K -- %t 20000 | grep -x ok
//
// RUN: %fails %run -- %t 100000000 2>&1 | grep 'stack overflow'
// RUN: env GCN_STACK_SIZE=101000000 %run -- %t 100000000 | grep -x ok
// RUN: env GCN_STACK_SIZE=' 99M ' %run -- %t 100000000 | grep -x ok
//
// RUN: for none in 0 ''; do \
// RUN:   GCN_STACK_SIZE=$none %run -- %t 20000 | grep -x ok || exit; done
// RUN: %fails env GCN_STACK_SIZE=lots %run -- %t 20000 2>&1 \
// RUN:   | grep "GCN_STACK_SIZE: 'lots' is not a size"

#include "check.h"

#include <omp.h>

int main(int argc, char **argv) {
  long bytes = atol(argv[1]);
  int good = 0;
#pragma omp target map(from : good) thread_limit(1)
  {
    char array[bytes];
    fill(array + bytes - 8, 8, 1);
    good = holds(array + bytes - 8, 8, 1) && !omp_is_initial_device();
  }
  EXPECT(good);
  puts("ok");
}
