// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each lane of a simd region has a stack of its own, however the lanes diverge.
// On amdgcn the trips run in turn, and GCC packs their variables in an array.
//
// RUN: flag=-DALIGNMENT=%if nvptx %{64%} %else %{1%}
// RUN: %cc $flag -O1 %s -o %t.O1 && %passes-on-device %t.O1
// RUN: %cc $flag -O2 %s -o %t
// RUN: for seed in 1 2 3; do \
// RUN:   env GPUSIM_SEED=$seed %passes-on-device %t || exit; done
//
// A lane's overflow asks for enough for all 32.
// RUN: %if nvptx %{ not %run --stack-size 256K -- %t 20000 2>&1 \
// RUN:   | FileCheck %s %}
// CHECK: warpstack: stack overflow in kernel
// CHECK-NEXT: in function variable
// CHECK-NEXT: thread (7, 0, 0): at least 6{{[4-6][0-9][0-9][0-9][0-9]}} bytes needed, 262144 available
// CHECK-NEXT: WARPSTACK_STACK_SIZE=1M
// RUN: %run --stack-size 1M -- %t 20000 | grep -x ok
// RUN: not %run --stack-size 256B -- %t 2>&1 | grep 'warpstack: stack overflow'

#include "check.h"

#define COUNT 70

#pragma omp declare target
typedef struct {
  int parts[6];
} Parts;

NOINLINE int fixed(int id) {
  char array[600];
  fill(array, sizeof array, id);
  return holds(array, sizeof array, id);
}

NOINLINE int variable(int id, long length) {
  char array[length];
  fill(array, 16, id);
  return (id % 3 || fixed(id)) && holds(array, 16, id);
}

NOINLINE int recursive(int id, int depth) {
  char array[24];
  fill(array, sizeof array, id + depth);
  return (!depth || recursive(id, depth - 1)) &&
         holds(array, sizeof array, id + depth);
}

NOINLINE Parts split(int id) { return (Parts){{id, 1, 2, 3, 4, -id}}; }
NOINLINE int join(Parts whole) { return whole.parts[0] - whole.parts[5]; }

int (*pointer)(int) = fixed;

NOINLINE int callees(long length) {
  char before[100];
  int good = 0;
  fill(before, sizeof before, 9);
#pragma omp simd reduction(+ : good)
  for (int i = 0; i < COUNT; i++)
    good += (i % 2 ? pointer(i) : recursive(i, i % 9)) &&
            variable(i, i == 7 ? length : 16 + i);
  return good == COUNT && fixed(1) && holds(before, sizeof before, 9);
}

NOINLINE int locals(void) {
  char named[300];
  int good = 0;
#pragma omp simd private(named) reduction(+ : good)
  for (int i = 0; i < COUNT; i++) {
    _Alignas(64) char declared[40];
    volatile unsigned long address = (unsigned long)declared;
    fill(named, sizeof named, i);
    fill(declared, sizeof declared, -i);
    good += address % ALIGNMENT == 0 && holds(named, sizeof named, i) &&
            holds(declared, sizeof declared, -i) && split(i).parts[5] == -i;
  }
  return good == COUNT;
}

NOINLINE int structures(void) {
  int good = 0;
#pragma omp simd reduction(+ : good)
  for (int i = 0; i < COUNT; i++)
    good += join(split(i)) == 2 * i;
  return good == COUNT;
}

// Only the loop uses the array, but it is not the loop's own.
NOINLINE int outside(void) {
  volatile int kept[COUNT];
  int good = 0;
  for (int round = 0; round < 2; round++) {
#pragma omp simd reduction(+ : good)
    for (int i = 0; i < COUNT; i++) {
      if (round)
        good += kept[COUNT - 1 - i] == COUNT - 1 - i;
      else
        kept[i] = i;
    }
  }
  return good == COUNT;
}

// It calls nothing, so GCC gives it no epilogue.
NOINLINE int leaf(int index) {
  int good = 0;
#pragma omp simd reduction(+ : good)
  for (int i = 0; i < COUNT; i++) {
    volatile int large[500];
    large[index] = i;
    good += large[5] == i;
  }
  return good == COUNT;
}
#pragma omp end declare target

int main(int argc, char **argv) {
  long length = argc > 1 ? atol(argv[1]) : 100;
  int good[4] = {0}, index = 5;
#pragma omp target map(good)
  good[0] = callees(length);
  EXPECT(good[0]);
#pragma omp target parallel num_threads(2) reduction(+ : good)
  {
    good[1] += locals() && outside();
    good[2] += structures();
    good[3] += leaf(index) && leaf(index);
  }
  for (int part = 1; part < 4; part++)
    EXPECT(good[part] == 2);
  puts("ok");
}
