// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OpenACC code on nvptx cannot pass a status on, and says so.
//
// REQUIRES: nvptx
// RUN: warpstack cc %gcc -O2 -fopenacc -foffload=nvptx-none %s -o %t
// RUN: %fails %run -- %t 2>&1 | FileCheck %s

#include <stdlib.h>

#pragma acc routine(exit) seq

// CHECK: warpstack: device code called exit(3)
int main(int argc, char **argv) {
#pragma acc parallel num_gangs(1)
  exit(argc + 2);
}
