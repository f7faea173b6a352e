// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One thread of a launch that fills the card recurses, with nothing set.
//
// RUN: %cc -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// RUN: %expect-stats %t.json 'stack_bytes_peak <= 512 << 20'
//
// The setting still says what a thread may use, below the default and above.
// RUN: export GPUSIM_MULTIPROCESSORS=4
// RUN: %fails %run --stack-size 1M -- %t 2>&1 | FileCheck %s
// CHECK: warpstack: stack overflow in kernel
// CHECK-NEXT: in function down
// CHECK-NEXT: needed, {{104[0-9]+}} available
// CHECK-NEXT: WARPSTACK_STACK_SIZE=2M
// RUN: %run --stack-size 16M --stats %t.json -- %t | grep -x ok
// RUN: %expect-stats %t.json 'stack_bytes_peak <= 512 << 20'

#include "check.h"

#pragma omp declare target
static NOINLINE long down(int depth, const volatile long *above) {
  volatile long mine[2] = {above[0] + 1, depth};
  if (depth == 0)
    return mine[0];
  long below = down(depth - 1, mine);
  return below + mine[1];
}
#pragma omp end declare target

int main(int argc, char **argv) {
  long depth = argc > 1 ? atol(argv[1]) : 100000, result = 0;
#pragma omp target teams distribute parallel for map(result)
  for (int i = 0; i < 200000; i++)
    if (i == 77)
      result = down(depth, &(long){0});
  EXPECT(result == depth + 1 + depth * (depth + 1) / 2);
  puts("ok");
}
