// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A constructor's stack has at most 256 MiB.
//
// REQUIRES: nvptx
// RUN: %cxx -O2 -DBYTES='(256 << 20) - 1024' %s -o %t && %passes-on-device %t
// RUN: %cxx -O2 -DBYTES='(256 << 20) + 16' %s -o %t
// RUN: %fails %run -- %t 2>&1 | FileCheck %s
// CHECK: stack overflow in a device constructor or destructor

#include <cstdio>

#pragma omp declare target
volatile int last = BYTES - 1;

static int useStack() {
// The host's copy has no such stack.
#ifdef __NVPTX__
  volatile char array[BYTES];
  array[0] = 3;
  array[last] = 4;
  return array[0] + array[last];
#else
  return 0;
#endif
}

struct Large {
  Large() : sum(useStack()) {}
  int sum;
};
Large large;
#pragma omp end declare target

int main() {
  int sum = 0;
#pragma omp target map(from : sum)
  sum = large.sum;
  std::puts(sum == 7 ? "ok" : "FAIL");
}
