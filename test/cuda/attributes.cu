// Cooperative launches, and launches with attributes, get their stacks. Every
// block of a cooperative one has its own, or the launch is refused.
//
// RUN: %cuda-cc -O2 %s -o %t && %passes-on-device %t
// RUN: %fails %run --memory-limit 100K -- %t 2>&1 | FileCheck %s
// CHECK: warpstack: cannot run kernel {{.*}}: its stacks need at least

#include "check.cuh"

constexpr int Blocks = 6, Threads = 32;

// Each thread waits for all the others, if it is told that it may.
__global__ void meet(int *arrived, int awaited) {
  volatile int frame[300];
  frame[threadIdx.x] = 1;
  atomicAdd(arrived, frame[threadIdx.x]);
  while (*static_cast<volatile int *>(arrived) < awaited) {
  }
}

int main() {
  int *arrived = newCounter(), all = Blocks * Threads;
  void *arguments[] = {&arrived, &all};
  EXPECT(cudaLaunchCooperativeKernel(meet, Blocks, Threads, arguments) ==
         cudaSuccess);
  EXPECT(take(arrived) == all);

  cudaLaunchAttribute attribute = {cudaLaunchAttributeCooperative};
  attribute.val.cooperative = 1;
  cudaLaunchConfig_t config = {Blocks, Threads, 0, nullptr, &attribute, 1};
  EXPECT(cudaLaunchKernelEx(&config, meet, arrived, all) == cudaSuccess);
  EXPECT(take(arrived) == all);

  // As CUB's merge sort does.
  attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  for (int count = 0; count < 2; count++)
    EXPECT(cudaLaunchKernelEx(&config, meet, arrived, 0) == cudaSuccess);
  EXPECT(take(arrived) == 2 * all);

  EXPECT(cudaLaunchCooperativeKernel(meet, 100000, Threads, arguments) ==
         cudaErrorCooperativeLaunchTooLarge);
  std::puts("ok");
}
