// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A vectorized loop multiplies 64-bit integers, always and under a condition.
//
// RUN: %cc -O3 %s -o %t && %passes-on-device %t
// FAULT: FAIL line

#include "check.h"

enum { Count = 256 };

int main(void) {
  unsigned long left[Count], right[Count], always[Count], some[Count];
  for (int i = 0; i < Count; i++) {
    left[i] = (i + 1) * 0x9e3779b97f4a7c15;
    right[i] = left[i] >> i % 40;
  }
#pragma omp target simd map(from : always, some)
  for (int i = 0; i < Count; i++) {
    always[i] = left[i] * right[i];
    some[i] = left[i] & 64 ? right[i] * 0xd1342543de82ef95 : right[i];
  }
  for (int i = 0; i < Count; i++) {
    EXPECT(always[i] == left[i] * right[i]);
    EXPECT(some[i] == right[i] * (left[i] & 64 ? 0xd1342543de82ef95 : 1));
  }
  puts("ok");
}
