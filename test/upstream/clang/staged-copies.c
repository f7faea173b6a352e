// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A region's firstprivate data is sent while a larger copy is under way.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: FAIL line

#include "check.h"

static int zeros[4096];

int main(void) {
  for (int trip = 0; trip < 200; trip++) {
    int values[100], wrong = 0;
    for (int i = 0; i < 100; i++)
      values[i] = trip + i;
#pragma omp target firstprivate(values) map(to : zeros) map(wrong)
    for (int i = 0; i < 100; i++)
      wrong += values[i] != trip + i + zeros[i];
    EXPECT(wrong == 0);
  }
  puts("ok");
}
