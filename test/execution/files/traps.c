// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What was written before a trap reaches the host, though nothing flushed it.
//
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: %cc -O2 -D_FORTIFY_SOURCE=2 %s -o %t
// DEFINE: %{check} = grep -x 'last words' log && rm log && FileCheck %s < %t.out
// RUN: %run -- %t none > %t.out 2>&1
// RUN: %{check}
// RUN: %fails %run --stack-size 16K -- %t overflow > %t.out 2>&1
// RUN: %{check} --check-prefixes=CHECK,OVERFLOW
// RUN: %fails %run -- %t assert > %t.out 2>&1
// RUN: %{check} --check-prefixes=CHECK,ASSERT
// RUN: %fails env GPUSIM_WEAK_MEMORY=1 %run -- %t trap > %t.out 2>&1
// RUN: %{check}
// Clang leaves out glibc's fortified functions for AMDGCN.
// RUN: %if !clang || !amdgcn %{ %fails %run -- %t fortify > %t.out 2>&1 && \
// RUN:   %{check} --check-prefixes=CHECK,FORTIFY %}
//
// CHECK-DAG: device speaking, on the host 0
// OVERFLOW-DAG: stack overflow
// ASSERT-DAG: job != 'a'
// FORTIFY-DAG: buffer overflow detected
#include <assert.h>
#include <omp.h>
#include <stdio.h>

int main(int argc, char **argv) {
  char job = argv[1][0];
  int size = argc << 20;
#pragma omp target
  {
    FILE *log = fopen("log", "w");
    fputs("last words\n", log);
    fprintf(stderr, "device speaking, on the host %d\n",
            omp_is_initial_device());
    assert(job != 'a');
    if (job == 't')
      __builtin_trap();
    if (job == 'o') {
      char large[size];
      fgets(large, size, stdin) && fputs(large, log);
    }
    if (job == 'f') {
      char small[4];
      fread(small, 1, size, log) && fputs(small, log);
    }
  }
}
