// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One source gives a library and two objects, each with a region of its own.
//
// RUN: %cc -O2 -DPART=shared -DADD=100 -fPIC -shared %s -o %t.so
// RUN: %cc -O2 -DPART=linked -DADD=200 -c %s -o %t.o
// RUN: %cc -O2 -DADD=1 %s %t.o %t.so -o %t && %passes-on-device %t
// FAULT: FAIL line

#include "check.h"

static NOINLINE int step(int value) {
#pragma omp target map(value)
  value += ADD;
  return value;
}

#ifdef PART
int PART(int value) { return step(value); }
#else
int shared(int value), linked(int value);

int main(void) {
  EXPECT(step(5) == 6 && shared(5) == 105 && linked(5) == 205);
  puts("ok");
}
#endif
