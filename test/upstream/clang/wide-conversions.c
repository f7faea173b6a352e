// __int128 converts to and from real numbers.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: unsupported library call|Undefined external symbol

#include "check.h"

int main(void) {
  double real = -0x1.8p100;
  unsigned __int128 whole = ((unsigned __int128)1 << 90) + 5;
  __int128 truncated = 0;
  float rounded = 0;
#pragma omp target map(to : real, whole) map(from : truncated, rounded)
  {
    truncated = (__int128)real;
    rounded = (float)whole;
  }
  EXPECT(truncated == (__int128)real && rounded == (float)whole);
  puts("ok");
}
