// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A distribution's hardening flags serve the host, and leave the device
// working.
//
// RUN: %cc -O2 -fstack-protector-strong -fstack-clash-protection \
// RUN:   -fcf-protection -D_FORTIFY_SOURCE=2 %s -o %t && %passes-on-device %t
// RUN: readelf --wide --dyn-syms %t | grep __stack_chk

#include "check.h"

#pragma omp declare target
static NOINLINE int work(int id) {
  char fixed[40], variable[5000 + id];
  fill(fixed, sizeof fixed, id);
  fill(variable, 40, -id);
  return holds(fixed, sizeof fixed, id) && holds(variable, 40, -id);
}
#pragma omp end declare target

int main(void) {
  int good = 0;
#pragma omp target parallel for num_threads(2) reduction(+ : good)
  for (int id = 0; id < 2; id++)
    good += work(id);
  EXPECT(good == 2);
  puts("ok");
}
