// RUN: %cc -O2 %s -o %t
// RUN: %run --profile --stack-size 16K -- %t 2>&1 | FileCheck %s
// CHECK: bytes a thread launches kernel
// CHECK-NEXT: {{^ *[67][0-9][0-9][0-9]}} 3 {{.*}}main

#include "check.h"

int main(void) {
  for (int bytes = 2000; bytes <= 6000; bytes += 2000) {
    int good = 0;
#pragma omp target map(from : good)
    {
      char array[bytes];
      fill(array, bytes, 1);
      good = holds(array, bytes, 1);
    }
    EXPECT(good);
  }
}
