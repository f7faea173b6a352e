// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A scan works in a simd loop and on the host, and is refused among a GPU's
// threads.
//
// RUN: %cc -O2 -w %s -o %t && %passes-on-device %t
// RUN: not %cc -O2 -c -DREFUSED %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not error:

#include "check.h"

enum { Size = 100 };

static int onHost(int *sums) {
  int sum = 0;
#pragma omp parallel for reduction(inscan, + : sum)
  for (int i = 0; i < Size; i++) {
    sum += i;
#pragma omp scan inclusive(sum)
    sums[i] = sum;
  }
  return sum;
}

int main(void) {
  int sums[Size], expected[Size], sum = 0;
#pragma omp target map(sums, sum)
#ifdef REFUSED
  // CHECK: :[[@LINE+1]]:{{.*}} error: warpstack: on a GPU, Clang cannot share a
#pragma omp parallel for reduction(inscan, + : sum)
#else
#pragma omp simd reduction(inscan, + : sum)
#endif
  for (int i = 0; i < Size; i++) {
    sum += i;
#pragma omp scan inclusive(sum)
    sums[i] = sum;
  }
  EXPECT(sum == onHost(expected));
  for (int i = 0; i < Size; i++)
    EXPECT(sums[i] == expected[i]);
  puts("ok");
}
