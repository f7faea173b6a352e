// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An OpenMP program in parts, for archives. With no PART it is whole.
#include <stdio.h>

int first(int), second(int);

#if !defined PART || PART == 1
int first(int x) {
#pragma omp target map(x)
  x += 1;
  return x;
}
#endif

#if !defined PART || PART == 2
int second(int x) {
#pragma omp target map(x)
  x *= 10;
  return x;
}
#endif

#if !defined PART || PART == 3
int main(void) { printf("result %d\n", second(first(3))); }
#endif
