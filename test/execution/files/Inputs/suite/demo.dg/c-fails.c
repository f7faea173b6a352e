// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// { dg-do run }
#include <stdio.h>

int main(void) {
  int failed;
#pragma omp target map(from : failed)
  failed = !fopen("marker", "r");
  return failed;
}
