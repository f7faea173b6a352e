// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A team shares locals that ask for more than 16 bytes of alignment.
//
// RUN: %cc -O0 %s -o %t && %passes-on-device %t
// FAULT: FAIL line

#include "check.h"

#pragma omp declare target
static NOINLINE unsigned long addressOf(void *object) {
  volatile unsigned long address = (unsigned long)object;
  return address;
}
#pragma omp end declare target

int main(void) {
  int good[4] = {0};
#pragma omp target teams num_teams(1) map(good)
  {
    _Alignas(256) char first[8], second[8];
#pragma omp parallel for num_threads(4)
    for (int i = 0; i < 4; i++)
      good[i] = (addressOf(first) | addressOf(second)) % 256 == 0;
  }
  for (int i = 0; i < 4; i++)
    EXPECT(good[i]);
  puts("ok");
}
