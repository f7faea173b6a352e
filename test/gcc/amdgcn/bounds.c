// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What each kernel's tag says of its stack.
//
// RUN: %cc -O2 %s -o %t && warpstack inspect %t > %t.txt
// RUN: for kernel in CHAIN PARALLEL RECURSION POINTER VARIABLE FILES; do \
// RUN:   FileCheck %s --check-prefix=$kernel < %t.txt || exit; done

#include <stdio.h>

#pragma omp declare target
__attribute__((noipa)) int inner(int index) {
  volatile char bytes[20000];
  return bytes[index] = 1;
}

__attribute__((noipa)) int outer(int index) {
  volatile char bytes[10000];
  bytes[index] = 1;
  return inner(index) + bytes[0];
}

__attribute__((noipa)) int walk(int n) {
  return n < 2 ? n : walk(n - 1) ^ walk(n / 2) * 3;
}
#pragma omp end declare target

// CHAIN:      region 0 in chain
// CHAIN:      arguments
// CHAIN-NEXT: stack {{(at most )?30[0-9][0-9][0-9]}} bytes
void chain(int n) {
#pragma omp target
  outer(n);
}

// With libgomp's frame between the two.
// PARALLEL:      region 0 in parallel
// PARALLEL:      arguments
// PARALLEL-NEXT: stack {{(at most )?2[12][0-9][0-9][0-9]}} bytes
void parallel(int n) {
#pragma omp target parallel
  inner(n);
}

// Through the alias by which a visible function calls itself.
// RECURSION:      region 0 in recursion
// RECURSION:      arguments
// RECURSION-NEXT: stack at least
// RECURSION-NEXT: recurs
void recursion(int n) {
#pragma omp target
  walk(n);
}

// POINTER:      region 0 in pointer
// POINTER:      arguments
// POINTER-NEXT: stack at least 20{{[0-9][0-9][0-9]}} bytes
void pointer(int n) {
#pragma omp target
  {
    int (*volatile function)(int) = inner;
    function(n);
  }
}

// VARIABLE:      region 0 in variable
// VARIABLE:      arguments
// VARIABLE-NEXT: stack at least
void variable(int n) {
#pragma omp target
  {
    volatile char bytes[n];
    bytes[0] = 1;
  }
}

// FILES:      region 0 in files
// FILES:      stack at least
// FILES-NEXT: file
void files(void) {
#pragma omp target
  remove("name");
}

int main(void) {}
