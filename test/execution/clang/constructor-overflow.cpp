// A constructor has no launch block, and so no fault record. Its overflow is
// named all the same.
//
// RUN: %cxx -O2 %s -o %t
// RUN: %fails %run -- %t 2>&1 | FileCheck %s
// CHECK: stack overflow in a device constructor or destructor
// CHECK-NOT: survived

#include <cstdio>

#pragma omp declare target
volatile int length = 1 << 20;

struct Greedy {
  Greedy() {
    volatile char array[length];
    array[0] = 1;
    first = array[0];
  }
  int first;
};
Greedy greedy;
#pragma omp end declare target

int main() {
  int first = 0;
#pragma omp target map(from : first)
  first = greedy.first;
  std::printf("survived with %d\n", first);
}
