// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// newlib's own functions would link, and then crash or fail on a file of ours.
//
// RUN: not %cc -O2 %s -o %t 2>&1 | FileCheck %s

#include <stdio.h>

int main(void) {
#pragma omp target
  {
    FILE *file = tmpfile();
    // CHECK: streams.c:[[#@LINE+1]]:{{.*}} error: {{.*}}setlinebuf{{.*}} file library lacks
    setlinebuf(file);
    // CHECK: streams.c:[[#@LINE+1]]:{{.*}} error: {{.*}}putw{{.*}} file library lacks
    putw(1, file);
    fclose(file);
  }
}
