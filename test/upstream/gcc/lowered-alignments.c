// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A local asks for more than the 16 bytes that the target gives by itself.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: FAIL line

#include "check.h"

#pragma omp declare target
static NOINLINE unsigned long addressOf(void *object) {
  volatile unsigned long address = (unsigned long)object;
  return address;
}

static NOINLINE int works(int id) {
  _Alignas(256) char first[8], second[8];
  return (addressOf(first) | addressOf(second)) % 256 == 0;
}
#pragma omp end declare target

MAIN_ON_THREADS(4, works)
