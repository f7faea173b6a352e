// A device constructor runs with no entry of ours, and still gets a stack.
//
// RUN: %cxx -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cxx -O2 %s -o %t.O2 && %passes-on-device %t.O2

#include "check.h"

#pragma omp declare target
volatile int length = 3000;

struct Table {
  NOINLINE Table() {
    char scratch[length];
    fill(scratch, length, 3);
    isReady = holds(scratch, length, 3);
  }
  int isReady;
} table;
#pragma omp end declare target

int main() {
  int isReady = 0;
#pragma omp target map(from : isReady)
  isReady = table.isReady;
  EXPECT(isReady);
  puts("ok");
}
