// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// newlib's own stream functions would link, and then crash on one of ours.
//
// RUN: not %cc -O2 %s -o %t 2>&1 | FileCheck %s

#include <stdio.h>

int main(void) {
#pragma omp target
  {
    FILE *file = tmpfile();
    // CHECK: streams.c:[[#@LINE+1]]:{{.*}} error: {{.*}}setlinebuf{{.*}} file library lacks
    setlinebuf(file);
    fclose(file);
  }
}
