// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The driver fails to copy a region's data.
//
// REQUIRES: amdgcn
// RUN: %cc -O2 %s -o %t && touch %t.log
// RUN: %fails timeout 20 env LD_LIBRARY_PATH=%build/test/faults:%build/lib/warpstack/sim \
// RUN:   GPUSIM_DEVICES=%arch FAULT_LOG=%t.log FAULT_STATUS=4096 FAULT_LASTS=0 \
// RUN:   FAULT_CALL=hsa_memory_copy FAULT_COUNT=%if gcc-13+ %{9%} %else %{8%} \
// RUN:   %t 2>&1 \
// RUN:   | tee /dev/stderr | FileCheck %s
// FAULT: got [^2]|succeeded|gpusim

// CHECK: warpstack: cannot copy {{[0-9]+}} bytes of the program's data
// CHECK-NOT: got
#include "check.h"

#pragma omp declare target
int bias = 1;
#pragma omp end declare target

int main(int argc, char **argv) {
  int value = argc;
#pragma omp target map(value)
  value += bias;
  printf("got %d\n", value);
}
