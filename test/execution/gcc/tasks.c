// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Tasks recurse through libgomp, whose own frames and copies have no checks.
//
// RUN: %cc -O2 %s -o %t
// RUN: env WARPSTACK_HARDWARE_STACK_SIZE=16K %run --stats %t.json -- %t 20 8 \
// RUN:   | grep -x ok
// RUN: %expect-stats %t.json 'launches == 1'
//
// RUN: %run -- %t 64 8 | grep -x ok
// RUN: %if nvptx %{ not %run -- %t 1000 8 2>&1 \
// RUN:   | FileCheck %s --check-prefix=HARDWARE %}
// HARDWARE: warpstack: stack overflow in kernel
// HARDWARE: WARPSTACK_HARDWARE_STACK_SIZE{{.*}} levels deep
//
// RUN: not env WARPSTACK_HARDWARE_STACK_SIZE=64K %run --stack-size 8K \
// RUN:   -- %t 1000 8 2>&1 | FileCheck %s --check-prefix=SOFT
// SOFT: warpstack: stack overflow in kernel
// SOFT: WARPSTACK_STACK_SIZE
//
// The array fits, and libgomp's copy of it does not.
// RUN: not %run --stack-size 64K -- %t 0 50000 2>&1 \
// RUN:   | FileCheck %s --check-prefix=COPY
// COPY: warpstack: stack overflow in kernel
// COPY-NEXT: in function {{.*}}withRoomFor

#include "check.h"

#pragma omp declare target
NOINLINE void descend(int depth, int *count) {
  ++*count;
  if (depth) {
#pragma omp task if (0)
    descend(depth - 1, count);
  }
}

NOINLINE int copies(long length) {
  char array[length];
  int good = 0;
  fill(array, 8, 1);
#pragma omp task if (0) firstprivate(array) shared(good)
  good = holds(array, 8, 1);
  return good;
}
#pragma omp end declare target

int main(int argc, char **argv) {
  int depth = atoi(argv[1]), count = 0;
  long length = atol(argv[2]);
#pragma omp target map(count)
  if (copies(length))
    descend(depth, &count);
  EXPECT(count == depth + 1);
  puts("ok");
}
