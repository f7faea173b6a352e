// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A std::function that calls itself.
//
// RUN: %cxx -O0 -fno-rtti %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cxx -O2 -fno-rtti %s -o %t && %passes-on-device %t

#include "check.h"

#include <functional>

static long compute() {
  std::function<long(int)> fibonacci = [&](int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
  };
  std::function<long(int)> sum = [&](int n) { return n ? n + sum(n - 1) : 0; };
  return fibonacci(9) + sum(5000);
}

int main() {
  long result = 0;
#pragma omp target map(result)
  result = compute();
  EXPECT(result == 34 + 5000 * 5001 / 2);
  puts("ok");
}
