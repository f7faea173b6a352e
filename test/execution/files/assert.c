// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A failed assertion prints on stderr, whether or not the code uses files.
//
// RUN: %cc -O2 %s -o %t && %fails %run -- %t 2>&1 > %t.out | FileCheck %s
// RUN: test ! -s %t.out
// RUN: %cc -O0 -DFILES %s -o %t && %fails %run -- %t 2>&1 > %t.out | FileCheck %s
// RUN: echo data | cmp - %t.out
#include <assert.h>
#include <omp.h>
#include <stdio.h>

int main(void) {
#pragma omp target
  {
#ifdef FILES
    fputs("data\n", stdout);
#endif
    // CHECK: assert.c:[[#@LINE+1]]: {{.*}}Assertion `omp_is_initial_device()
    assert(omp_is_initial_device());
  }
}
