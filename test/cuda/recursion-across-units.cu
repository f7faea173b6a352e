// A cycle that no unit sees whole has a guard. Calls across units with no cycle
// may be as deep as without one.
//
// RUN: %cuda-cc -O2 -fgpu-rdc %s %S/Inputs/pong.cu -o %t && %passes-on-device %t
// RUN: %run -- %t 200 | grep -x ok
// RUN: %cuda-cc -O0 -fgpu-rdc %s %S/Inputs/pong.cu -o %t.O0
// RUN: %run -- %t.O0 200 | grep -x ok
// RUN: %fails %run -- %t 1500 2>&1 | FileCheck %s
// RUN: env WARPSTACK_HARDWARE_STACK_SIZE=160K %run -- %t 1500 | grep -x ok
// CHECK: warpstack: stack overflow in kernel run
// CHECK-NEXT: in function p{{[io]}}ng
// CHECK: WARPSTACK_HARDWARE_STACK_SIZE{{.*}} It went about {{[1-9][0-9][0-9]}} levels deep

#include "check.cuh"

__device__ long pong(int depth, const long *above);
__device__ int wider(int index);

__device__ long ping(int depth, const long *above) {
  long mine[4] = {above[0] + 1, depth};
  return depth ? pong(depth - 1, mine) + mine[1] : mine[0];
}

__global__ void run(int *result, int depth) {
  long start[1] = {0};
  *result = ping(depth, start);
}

__device__ int wide(int index, int levels) {
  volatile int frame[225];
  frame[index] = 1 + levels;
  return frame[index];
}

__global__ void straight(int *result, int index) {
  volatile int frame[225];
  frame[index] = 1;
  *result = wider(index) + frame[index];
}

int main(int argc, char **argv) {
  int *result = newCounter(), depth = argc > 1 ? std::atoi(argv[1]) : 5;
  straight<<<1, 1>>>(result, 0);
  EXPECT(take(result) == 3);
  run<<<1, 1>>>(result, depth);
  EXPECT(take(result) == depth + 1 + depth * (depth + 1) / 2);
  // The hardware stack that the recursion was lent gives way to the program.
  size_t free = 0, total = 0;
  void *most = nullptr;
  EXPECT(cudaMemGetInfo(&free, &total) == cudaSuccess);
  size_t lent = 0, kept = 0;
  cudaDeviceGetLimit(&lent, cudaLimitStackSize);
  EXPECT(cudaMalloc(&most, 2 * total) != cudaSuccess);
  cudaDeviceGetLimit(&kept, cudaLimitStackSize);
  EXPECT(kept < lent || std::getenv("WARPSTACK_HARDWARE_STACK_SIZE"));
  std::puts("ok");
}
