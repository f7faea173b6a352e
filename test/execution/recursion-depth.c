// Depth is limited by the soft stack alone.
//
// RUN: %cc -O2 %s -o %t
// RUN: %run --stats %t.shallow.json -- %t 10 | grep -x ok
// RUN: %run --stats %t.json --stack-size 64M -- %t 100000 | grep -x ok
// RUN: %expect-stats %t.json shallow=%t.shallow.json 'launches == 1' \
// RUN:   'hardware_stack_peak == shallow.hardware_stack_peak'
//
// Endless recursion.
// RUN: %fails %run -- %t -1 2>&1 | FileCheck %s
// CHECK: warpstack: stack overflow in kernel
// CHECK-NEXT: in function chain
// CHECK: WARPSTACK_STACK_SIZE

#include "check.h"

#pragma omp declare target
NOINLINE unsigned long chain(long depth, unsigned long seed) {
  if (depth == 0)
    return seed;
  unsigned long below = chain(depth - 1, seed * 3 + 1);
  return (below >> 1) ^ (below * seed);
}
#pragma omp end declare target

int main(int argc, char **argv) {
  long depth = atol(argv[argc - 1]);
  unsigned long result;
#pragma omp target teams num_teams(1) thread_limit(1) map(from : result)
  result = chain(depth, 5);
  EXPECT(result == chain(depth, 5));
  puts("ok");
}
