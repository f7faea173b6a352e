// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// printf has glibc's text and result. A kernel that only prints still needs no
// entry, which cudaGetKernel would refuse, and can have the largest block.
//
// RUN: %cuda-cc -O2 %s -o %t && %run -- %t | FileCheck %s --match-full-lines
// RUN: %cuda-cc -O2 -fgpu-rdc %s -o %t && %run -- %t | FileCheck %s --match-full-lines
// CHECK:      4294967296 items
// CHECK-NEXT: 44 0x1.8p+0 INF ab
// CHECK-NEXT: {{0+}}7
// CHECK-NEXT: results 19 301

#include "check.cuh"

__global__ void respelled(size_t count) { printf("%zu %s\n", count, "items"); }

__global__ void formatted(int *results) {
  if (threadIdx.x != 1023)
    return;
  const char *volatile format = "%hhd %a %F %.2s\n";
  results[0] = printf(format, 300, 1.5, 1e308 * threadIdx.x, "abc");
  results[1] = printf("%0300d\n", 7);
}

int main() {
  cudaKernel_t handle;
  EXPECT(cudaGetKernel(&handle, respelled) == cudaSuccess);
  EXPECT(cudaGetKernel(&handle, formatted) == cudaSuccess);
  int *onDevice, results[2];
  cudaMalloc(&onDevice, sizeof results);
  respelled<<<1, 1>>>(size_t{1} << 32);
  formatted<<<1, 1024>>>(onDevice);
  EXPECT(cudaGetLastError() == cudaSuccess);
  cudaMemcpy(results, onDevice, sizeof results, cudaMemcpyDeviceToHost);
  std::printf("results %d %d\n", results[0], results[1]);
}
