// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Our wrapper of <stdio.h> declares the streams for the device, which must not
// count as a construct that comes before the directive.
//
// REQUIRES: gcc-13+
// RUN: %cc -O2 %s -o %t && %passes-on-device %t

#include <stdio.h>

#pragma omp requires unified_address

int main(void) {
#pragma omp target
  fputs("ok\n", stdout);
}
