// A cycle through a pointer stays on the hardware stack, where a guard turns
// its overflow into our message.
//
// RUN: %cc -O2 %s -o %t
// RUN: %run --stats %t.json -- %t 3 | grep -x ok
// RUN: %expect-stats %t.json 'launches == 1'
// RUN: depth=%if amdgcn %{600%} %else %{100%}
// RUN: %if !gcc || !amdgcn %{ %fails %run -- %t $depth 2>&1 | FileCheck %s %}
// RUN: env WARPSTACK_HARDWARE_STACK_SIZE=64K %run -- %t $depth | grep -x ok
// CHECK: warpstack: stack overflow in kernel
// CHECK-NEXT: in function descend
// CHECK: WARPSTACK_HARDWARE_STACK_SIZE
//
// GCC's calls on amdgcn use the soft stack alone.
// RUN: %if gcc && amdgcn %{ \
// RUN:   %fails %run -- %t -1 2>&1 | FileCheck %s --check-prefix=SOFT %}
// SOFT: warpstack: stack overflow in kernel
// SOFT-NEXT: in function descend
// SOFT: WARPSTACK_STACK_SIZE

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
