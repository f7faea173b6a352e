// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// glibc 2.41 declares a type in this way, in nearly every one of its headers.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: unsupported machine mode

#include "check.h"

typedef _Complex float Wide __attribute__((__mode__(__TC__)));

int main(void) {
  int good = 0;
#pragma omp target map(from : good)
  good = 1;
  EXPECT(good);
  puts("ok");
}
