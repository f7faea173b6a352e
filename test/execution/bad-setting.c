// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// RUN: %fails %run -- env WARPSTACK_STACK_SIZE=64KB %t 2>&1 | FileCheck %s
// CHECK: warpstack: {{.*}}WARPSTACK_STACK_SIZE: '64KB' is not a size
//
// RUN: %fails %run -- env WARPSTACK_STACK_SIEZ=64K %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NAME
// NAME: warpstack: {{.*}}WARPSTACK_STACK_SIEZ is not a setting
//
// RUN: %fails %run --stack-size 1G --memory-limit 1M -- %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MEMORY
// MEMORY: warpstack: {{.*}}its stacks need at least {{[0-9]+}} bytes
// MEMORY-SAME: may take 1048576; {{.*}}WARPSTACK_MEMORY_LIMIT

#include "check.h"

#pragma omp declare target
static int work(int id) {
  char array[id + 1];
  fill(array, id + 1, id);
  return holds(array, id + 1, id);
}
#pragma omp end declare target

MAIN_ON_THREADS(4, work)
