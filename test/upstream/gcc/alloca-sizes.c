// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A size of -1 is an overflow, and not an allocation of no bytes.
//
// RUN: %cc -O2 %s -o %t
// RUN: %fails %run -- %t 2>&1 | FileCheck %s
// FAULT: survived|expected string not found

#include "check.h"

// CHECK: warpstack: stack overflow
int main(int argc, char **argv) {
  long bytes = -argc;
#pragma omp target
  fill(__builtin_alloca(bytes), bytes + 1, 0);
  puts("survived");
}
