// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The adapter picks the grids that the stock plugin picks, on each device.
//
// REQUIRES: nvptx
// RUN: %cc -O2 %s -o %t && %stock-cc -O2 %s -o %t.stock
// RUN: for program in %t %t.stock; do \
// RUN:   %small-device warpstack run --sim=sm_80,sm_90 -- $program \
// RUN:   > $program.out || exit; done
// RUN: diff %t.out %t.stock.out && FileCheck %s < %t.out
// CHECK: device 0: 3 teams of 5
// CHECK-NEXT: device 0: 100 teams of 32
// CHECK-NEXT: device 0: {{[0-9]+}} teams of 8
// CHECK-NEXT: device 1: 3 teams of 5

#include <omp.h>
#include <stdio.h>

#define REPORT(clauses)                                                        \
  _Pragma(clauses) _Pragma("omp parallel") if (omp_get_team_num() == 0 &&      \
                                               omp_get_thread_num() == 0) {    \
    seen[0] = omp_is_initial_device() ? 0 : omp_get_num_teams();               \
    seen[1] = omp_get_num_threads();                                           \
  }                                                                            \
  printf("device %d: %d teams of %d\n", device, seen[0], seen[1])

int main(void) {
  for (int device = 0; device < omp_get_num_devices(); device++) {
    int seen[2];
    omp_set_default_device(device);
    REPORT("omp target teams num_teams(3) thread_limit(5)");
    REPORT("omp target teams num_teams(100) thread_limit(40000)");
    REPORT("omp target teams");
  }
}
