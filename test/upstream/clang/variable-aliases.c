// A variable has two names.
//
// REQUIRES: nvptx
// RUN: %cc-on-device -O2 %s -o %t && %passes-on-device %t
// FAULT: aliasee must be

#include "check.h"

int first[4];
extern int second[4] __attribute__((alias("first")));

NOINLINE int seesBoth(int index) {
  second[index] = 1;
  first[index] = 2;
  return second[index] == 2;
}

int main(int argc, char **argv) {
  int good = 0;
#pragma omp target map(from : good)
  good = seesBoth(argc);
  EXPECT(good);
  puts("ok");
}
