// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A reduction over a section of variable length is refused by name.
//
// RUN: not timeout 20 %cc -O2 -c %s -o %t.o 2>&1 | FileCheck %s
// FAULT: expected string not found

// CHECK: error: warpstack: Clang cannot reduce an array of variable length
void count(int *bins, int length) {
#pragma omp target parallel for reduction(+ : bins[ : length])
  for (int i = 0; i < 40; i++)
    bins[i % length]++;
}
