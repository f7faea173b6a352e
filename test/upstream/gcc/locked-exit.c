// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The driver fails as an image loads, while libgomp holds the device's lock.
//
// RUN: %cc -O2 %s -o %t && touch %t.log
// RUN: %fails timeout 9 env GPUSIM_DEVICES=%arch FAULT_LOG=%t.log FAULT_STATUS=999 \
// RUN:   LD_LIBRARY_PATH=%build/test/faults:%build/lib/warpstack/sim \
// RUN:   %if nvptx %{ FAULT_CALL=cuModuleGetGlobal_v2 FAULT_COUNT=3 %} \
// RUN:   %else %{ FAULT_CALL=hsa_executable_get_symbol FAULT_COUNT=1 %} %t
// FAULT: timed out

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
