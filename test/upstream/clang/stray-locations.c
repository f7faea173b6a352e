// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A reduction, optimized and with line tables.
//
// RUN: %cc -O2 -gline-tables-only %s -o %t && %passes-on-device %t
// FAULT: points at wrong subprogram

#include "check.h"

int main(int argc, char **argv) {
  int sum = 0, count = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum, count)
  for (int i = 0; i < 100; i++) {
    sum += i * argc;
    count++;
  }
  EXPECT(sum == 4950 && count == 100);
  puts("ok");
}
