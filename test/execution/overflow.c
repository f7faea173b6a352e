// RUN: %cc -O2 -g %s -o %t
// RUN: %run --stack-size 4K -- %t 2000 | grep -x ok
// RUN: %fails %run --stack-size 4K -- %t 5000 2>&1 | FileCheck %s
// RUN: %run --stack-size 8K -- %t 5000 | grep -x ok
//
// Every thread at once still gives one message.
// RUN: %fails %run --stack-size 4K -- %t 5000 all 2>&1 \
// RUN:   | grep -c 'stack overflow' | grep -x 1
//
// A size that is negative, or too large to round up.
// RUN: %fails %run -- %t -1 2>&1 | FileCheck %s --check-prefix=HUGE
// RUN: %fails %run -- %t -100000 2>&1 | FileCheck %s --check-prefix=HUGE
// HUGE: warpstack: stack overflow in kernel
// HUGE: more than the 2G that WARPSTACK_STACK_SIZE allows

#include "check.h"

#pragma omp declare target
NOINLINE int greedy(long bytes) {
  // CHECK: warpstack: stack overflow in kernel {{.*}}main
  // CHECK-NEXT: in function greedy at {{.*}}overflow.c:[[#@LINE+3]]
  // CHECK-NEXT: block (0, 0, 0), thread ({{.*}}): at least {{[56][0-9][0-9][0-9]}} bytes needed, 4096 available
  // CHECK-NEXT: WARPSTACK_STACK_SIZE=8K
  char array[bytes];
  fill(array, 16, 1);
  return holds(array, 16, 1);
}
#pragma omp end declare target

int main(int argc, char **argv) {
  long bytes = atol(argv[1]);
  int everyone = argc > 2, good = 0;
#pragma omp target parallel for num_threads(8) reduction(+ : good)
  for (int i = 0; i < 8; i++)
    good += greedy(everyone || i == 5 ? bytes : 16);
  EXPECT(good == 8);
  puts("ok");
}
