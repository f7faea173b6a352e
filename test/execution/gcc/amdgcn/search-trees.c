// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Sorted keys make newlib's search tree a chain, and a walk of it recurses once
// for each.
//
// RUN: %cc -O2 %s -o %t
// RUN: env WARPSTACK_STACK_SIZE=1M %passes-on-device %t
// RUN: %fails %run --stack-size 4K -- %t 2>&1 | FileCheck %s
// CHECK: warpstack: stack overflow in kernel
// CHECK-NEXT: in function {{.*}}walk

#define _GNU_SOURCE
#include "check.h"

#include <search.h>

enum { Keys = 100 };

#pragma omp declare target
long next = 1, freed;

static int compare(const void *left, const void *right) {
  return (long)left - (long)right;
}

static void visit(const void *node, VISIT when, int depth) {
  if ((when == postorder || when == leaf) && *(long *)node == next)
    next++;
}

static void release(void *key) { freed += (long)key; }
#pragma omp end declare target

int main(void) {
#pragma omp target
  {
    void *root = NULL;
    for (long key = Keys; key > 0; key--)
      tsearch((void *)key, &root, compare);
    twalk(root, visit);
    tdestroy(root, release);
  }
#pragma omp target update from(next, freed)
  EXPECT(next == Keys + 1 && freed == Keys * (Keys + 1) / 2);
  puts("ok");
}
