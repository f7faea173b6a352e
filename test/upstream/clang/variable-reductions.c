// A reduction over a section of variable length.
//
// RUN: timeout 10 %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: bins|PLEASE submit|error

#include "check.h"

int main(int argc, char **argv) {
  int bins[4] = {0}, length = argc + 3;
#pragma omp target parallel for reduction(+ : bins[ : length])
  for (int i = 0; i < 40; i++)
    bins[i % length]++;
  EXPECT(bins[0] == 10 && bins[3] == 10);
  puts("ok");
}
