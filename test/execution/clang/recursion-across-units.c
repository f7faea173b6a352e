// With no link-time optimization, a cycle across units has a guard. On AMD the
// link always sees it, and makes it a loop.
// REQUIRES: nvptx
//
// RUN: %cc -O2 -fno-offload-lto -DOTHER_UNIT -c %s -o %t.o
// RUN: %cc -O2 -fno-offload-lto %s %t.o -o %t && %passes-on-device %t
// RUN: %fails %run -- %t 500 2>&1 | FileCheck %s
// RUN: env WARPSTACK_HARDWARE_STACK_SIZE=64K %run -- %t 500 | grep -x ok
// CHECK: warpstack: stack overflow in kernel
// CHECK-NEXT: in function p{{[io]}}ng

#include "check.h"

#pragma omp declare target
long ping(long depth), pong(long depth);
#ifdef OTHER_UNIT
long pong(long depth) { return depth ? ping(depth - 1) * 3 % 1009 + depth : 1; }
#else
long ping(long depth) { return depth ? pong(depth - 1) * 5 % 1009 + depth : 2; }
#endif
#pragma omp end declare target

#ifndef OTHER_UNIT
int main(int argc, char **argv) {
  long depth = argc > 1 ? atol(argv[1]) : 5, result;
#pragma omp target map(from : result)
  result = ping(depth);
  EXPECT(result == ping(depth));
  puts("ok");
}
#endif
