// Many kernels add one variable each to what ptxas sees, and take one away.
// Each still has its own words in an overflow's message.
//
// REQUIRES: nvptx
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: %cxx -O2 %s -o %t && %passes-on-device %t
// RUN: strings %t | grep -E '^(\.weak |\.visible )?\.global' > variables
// RUN: grep -c _kernel_environment variables | grep -x 40
// RUN: not grep -E '_dynamic_environment|__warpstack_site' variables
// RUN: %fails %run --stack-size 2K -- %t 2>&1 | FileCheck %s
// CHECK: stack overflow in kernel
// CHECK-NEXT: in function {{.*}}keeps<33>

#include "check.h"

#include <utility>

template <int Number>
NOINLINE bool keeps(int index) {
  volatile char array[Number == 33 ? 4000 : 1600];
  array[index] = Number;
  return array[index] == Number;
}

template <int Number>
bool keepsOnDevice() {
  int good = 7;
#pragma omp target map(good)
  good = keeps<Number>(good);
  return good;
}

template <int... Numbers>
bool allKeep(std::integer_sequence<int, Numbers...>) {
  return (keepsOnDevice<Numbers>() && ...);
}

int main() {
  EXPECT(allKeep(std::make_integer_sequence<int, 40>()));
  puts("ok");
}
