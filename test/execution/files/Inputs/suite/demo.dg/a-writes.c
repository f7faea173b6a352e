// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// { dg-do run }
// { dg-output "on the host: 0" }
#include <omp.h>
#include <stdio.h>

int main(void) {
  int failed;
#pragma omp target map(from : failed)
  {
    failed = !fopen("marker", "wx");
    fprintf(stderr, "on the host: %d\n", omp_is_initial_device());
  }
  return failed;
}
