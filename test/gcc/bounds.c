// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the tags say of each kernel's stack.
//
// RUN: %cc -O2 %s -o %t
// RUN: warpstack inspect --json %t | python3 %S/Inputs/list_kernels.py \
// RUN:   | FileCheck %s --match-full-lines

#include <stdio.h>
#include <stdlib.h>

#define APART __attribute__((noipa))

#pragma omp declare target
APART void touch(char *bytes) { *bytes = 1; }
#define WITH_FRAME(name, bytes, then)                                          \
  APART void name(void) {                                                      \
    char array[bytes];                                                         \
    then;                                                                      \
    touch(array);                                                              \
  }
WITH_FRAME(small, 1008, )
WITH_FRAME(large, 20000, )
WITH_FRAME(both, 400, small(); large())
WITH_FRAME(taken, 70000, )
void (*pointer)(void) = taken;

APART void descend(int depth) {
  char array[96];
  if (depth)
    descend(depth - 1);
  touch(array);
}
APART int compare(const void *one, const void *other) { return one != other; }
#pragma omp end declare target

// CHECK: a_nothing 0 bounded
void a_nothing(void) {
#pragma omp target
  printf("constant\n");
}

// CHECK-NEXT: b_deepest 20400 bounded
void b_deepest(void) {
#pragma omp target
  both();
}

// libgomp's frames come between the two.
// CHECK-NEXT: c_parallel 20256 bounded
void c_parallel(void) {
#pragma omp target
#pragma omp parallel
  large();
}

// 32 lanes, and their table.
// CHECK-NEXT: d_simd 3{{[3-5][0-9][0-9][0-9]}} bounded
void d_simd(void) {
#pragma omp target simd
  for (int i = 0; i < 64; i++)
    small();
}

// CHECK-NEXT: e_variable 1008 unbounded
void e_variable(int length) {
#pragma omp target
  {
    char array[length];
    small();
    touch(array);
  }
}

// CHECK-NEXT: f_pointer 70000 unbounded
void f_pointer(void) {
#pragma omp target
  pointer();
}

// CHECK-NEXT: g_recursive 1{{[0-9][0-9]}} unbounded recursive
void g_recursive(int depth) {
#pragma omp target
  descend(depth);
}

// CHECK-NEXT: h_task {{[0-9]+}} unbounded
void h_task(void) {
#pragma omp target
#pragma omp task
  small();
}

// A library may call back whatever has its address taken.
// CHECK-NEXT: i_library 70000 unbounded
void i_library(char *bytes) {
#pragma omp target
  qsort(bytes, 10, 1, compare);
}

int main(void) {}
