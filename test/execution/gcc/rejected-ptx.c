// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// NVIDIA's tools judge all of an image that a test runs. The simulator looks
// only at the instructions that a thread reaches.
//
// REQUIRES: nvptx, cuda
// RUN: test -d "$GPUSIM_SAVE_PTX" && trap -p EXIT | grep assemble_saved
// RUN: rm -rf %t.d && mkdir %t.d && %cc -O2 %s -o %t
// RUN: sed -i 's/\(mov\).u32\(.*,123456789;\)/\1.f32\2/' %t
// RUN: env GPUSIM_SAVE_PTX=%t.d %run -- %t
// RUN: not %assemble-saved %t.d 2>&1 | FileCheck %s
// CHECK: ptxas rejects an image
// CHECK-NEXT: Arguments mismatch for instruction 'mov'
//
// RUN: %fails env GPUSIM_SAVE_PTX= %run -- %t reach 2>&1 | grep 'wrong type'

int main(int argc, char **argv) {
  volatile int value = 0;
#pragma omp target map(value)
  if (argc > 1)
    value = 123456789;
}
