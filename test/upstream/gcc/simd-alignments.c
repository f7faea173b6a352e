// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A variable of a simd loop's body is aligned. The loop runs on one lane.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: FAIL line

#include "check.h"

#pragma omp declare target
static NOINLINE unsigned long addressOf(void *object) {
  volatile unsigned long address = (unsigned long)object;
  return address;
}
#pragma omp end declare target

int main(void) {
  long misalignments[64];
#pragma omp target teams distribute parallel for simd map(                     \
        from : misalignments) num_teams(1)
  for (short i = 0; i < 64; i++) {
    char before[24];
    _Alignas(64) char first[40];
    _Alignas(512) char second[8];
    addressOf(before);
    misalignments[i] = addressOf(first) % 64 + addressOf(second) % 512;
  }
  for (int i = 0; i < 64; i++)
    EXPECT(misalignments[i] == 0);
  puts("ok");
}
