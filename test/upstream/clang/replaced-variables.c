// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Variables whose initializers have other types in IR than they have.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: the address is invalid

#include "check.h"

#pragma omp declare target
long mostlyZeros[1000] = {1, 2};
union {
  char small;
  long large;
} either = {7};
#pragma omp end declare target

int main(void) {
  long sum = 0;
  mostlyZeros[999] = 30;
#pragma omp target update to(mostlyZeros)
#pragma omp target map(sum)
  sum = mostlyZeros[1] + mostlyZeros[999] + either.small;
  EXPECT(sum == 39);
  puts("ok");
}
