// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One command builds for both vendors, and one process runs on both.
//
// REQUIRES: gcc-nvptx
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: warpstack cc %gcc -O2 -fopenmp -foffload=nvptx-none,amdgcn-amdhsa \
// RUN:   -foffload-options=amdgcn-amdhsa=-march=%arch -I %S/../../../Inputs \
// RUN:   -Wno-deprecated-openmp %s -o %t 2>&1 | count 0
// RUN: timeout 300 warpstack run --sim=sm_80,%arch -- %t && FileCheck %s < log
// CHECK: device 0, on the host 0: 70
// CHECK-NEXT: device 1, on the host 0: 70
//
// Either vendor alone will do.
// RUN: for arch in sm_80 %arch; do rm log; \
// RUN:   timeout 300 warpstack run --sim=$arch -- %t 2>&1 | count 0 && \
// RUN:   grep -x 'device 0, on the host 0: 70' log || exit; done

#include "check.h"

#include <omp.h>

#pragma omp declare target
NOINLINE int work(int id) {
  char array[id + 1];
  fill(array, id + 1, id);
  return holds(array, id + 1, id);
}
#pragma omp end declare target

int main(void) {
  for (int device = 0; device < omp_get_num_devices(); device++) {
#pragma omp target device(device)
    {
      int good = 0;
#pragma omp simd reduction(+ : good)
      for (int i = 0; i < 70; i++)
        good += work(i);
      FILE *log = fopen("log", "a");
      fprintf(log, "device %d, on the host %d: %d\n", device,
              omp_is_initial_device(), good);
      fclose(log);
    }
  }
}
