// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The driver refuses one of the first copies. The program must end.
//
// REQUIRES: amdgcn
// RUN: %cc -O2 %s -o %t && touch %t.log
// RUN: for copy in 1 2 3; do status=0; \
// RUN:   timeout 10 env LD_LIBRARY_PATH=%build/test/faults:%build/lib/warpstack/sim \
// RUN:   GPUSIM_DEVICES=%arch FAULT_LOG=%t.log FAULT_STATUS=4096 FAULT_LASTS=0 \
// RUN:   FAULT_CALL=hsa_amd_memory_async_copy FAULT_COUNT=$copy %t 2>&1 \
// RUN:   || status=$?; echo "status $status"; done > %t.out
// RUN: cat %t.out && FileCheck %s --implicit-check-not='status 124' < %t.out
// FAULT: status 124

// CHECK: {{[Ee]}}rror in hsa_amd_memory_async_copy
// CHECK: status 134
#include "check.h"

int main(int argc, char **argv) {
  int sum = 0;
#pragma omp target teams distribute reduction(+ : sum)
  for (int i = 0; i < 10; i++)
    sum += i * argc;
  printf("got %d\n", sum);
}
