// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An access to the start of an array has the array's own address, which the
// optimizer takes for one on the hardware stack.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t

#include "check.h"

int main(void) {
  long middle[4];
#pragma omp target parallel for map(from : middle)
  for (int n = 30; n < 34; n++) {
    long row[n + 1];
    for (int i = 0; i <= n; i++)
      row[i] = i ? row[i - 1] * (n - i + 1) / i : 1;
    middle[n - 30] = row[15];
  }
  EXPECT(middle[0] == 155117520 && middle[3] == 1037158320);
  puts("ok");
}
