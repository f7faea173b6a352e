// With -g, the simulator's report of a fault names the source's lines.
// RUN: %cxx -O2 -g %s -o %t
// RUN: %fails %run -- %t 2>&1 | FileCheck %s
// RUN: %cxx -O0 -g %s -o %t
// RUN: %fails %run -- %t 2>&1 | FileCheck %s

#include "check.h"

#pragma omp declare target
// CHECK: gpusim: invalid 8-byte store
// CHECK: in put(long*, long){{.*}} at {{.*}}fault-places.cpp:[[#@LINE+3]]{{$}}
NOINLINE long put(long *array, long index) {
  long old = array[0];
  array[index] = old + 1;
  return old * array[1];
}

// CHECK-NEXT: called from relay(long*, long) at {{.*}}fault-places.cpp:[[#@LINE+3]]{{$}}
NOINLINE long relay(long *array, long index) {
  array[2] = index;
  long result = put(array, index);
  return result + array[3];
}
#pragma omp end declare target

int main(int argc, char **) {
  long array[8] = {};
  long index = 100000000L * argc;
#pragma omp target map(array)
  // CHECK-NEXT: called from {{.*}} at {{.*}}fault-places.cpp:[[#@LINE+1]]{{$}}
  array[4] = relay(array, index);
}
