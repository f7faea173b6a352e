// Endless recursion through a pointer ends in our message.
//
// RUN: %cc -O2 %s -o %t
// RUN: %run --stats %t.json -- %t 3000 | grep -x ok
// RUN: %expect-stats %t.json 'launches == 1'
// RUN: %fails %run --stack-size 1M -- %t -1 2>&1 | FileCheck %s
// CHECK: warpstack: stack overflow in kernel
// CHECK-NEXT: in function descend
// CHECK: WARPSTACK_STACK_SIZE

#include "check.h"

#pragma omp declare target
typedef long Step(void *self, long depth);

NOINLINE long descend(void *self, long depth) {
  Step *volatile next = (Step *)self;
  return depth ? next(self, depth - 1) * 3 % 1009 + depth : 1;
}
#pragma omp end declare target

int main(int argc, char **argv) {
  long depth = atol(argv[argc - 1]), result;
#pragma omp target map(from : result)
  result = descend((void *)descend, depth);
  EXPECT(result == descend((void *)descend, depth));
  puts("ok");
}
