// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A kernel can use a stream that host code opened. One that only prints knows
// `%zu`, and still needs nothing of ours, so it can be launched in any way.
//
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: %cuda-cc -O2 %s -o %t && %run -- %t | grep -x '4294967296 items'
// RUN: echo host 0 1 end | cmp - log

#include "check.cuh"

__global__ void append(FILE *log, int number) { fprintf(log, "%d ", number); }
__global__ void print(size_t count) { printf("%zu %s\n", count, "items"); }

int main() {
  FILE *log = fopen("log", "w");
  fputs("host ", log);
  for (int number = 0; number < 2; number++)
    append<<<1, 1>>>(log, number);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
  EXPECT(fputs("end\n", log) >= 0 && fclose(log) == 0);

  cudaKernel_t handle;
  EXPECT(cudaGetKernel(&handle, print) == cudaSuccess);
  print<<<1, 1024>>>(size_t{1} << 32);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
}
