// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The adapter does not get in the way of what works without it.
//
// RUN: %cuda-cc -O2 %s -o %t -pthread && %passes-on-device %t

#include "check.cuh"

#include <atomic>
#include <thread>

__global__ void await(volatile int *flag) {
  while (!*flag) {
  }
}
__global__ void setFlag(volatile int *flag) { *flag = 1; }
__global__ void needy(int length) {
  if (!keeps(length, 1))
    puts("FAIL");
}

int main() {
  // A kernel's first launch does not wait for one that waits for it.
  int *flag = newCounter();
  cudaStream_t streams[2];
  for (cudaStream_t &stream : streams)
    cudaStreamCreate(&stream);
  await<<<1, 1, 0, streams[0]>>>(flag);
  setFlag<<<1, 1, 0, streams[1]>>>(flag);
  EXPECT(take(flag) == 1);

  // A launch by handle leaves no error behind.
  cudaKernel_t handle;
  void *arguments[] = {&flag};
  EXPECT(cudaGetKernel(&handle, setFlag) == cudaSuccess);
  EXPECT(cudaLaunchKernel(static_cast<void *>(handle), 1, 1, arguments, 0, 0) ==
         cudaSuccess);
  EXPECT(take(flag) == 1);

  // The program ends while other threads launch.
  static std::atomic<int> launches;
  for (int count = 0; count < 3; count++)
    std::thread([] {
      for (;; ++launches)
        needy<<<1, 1>>>(3);
    }).detach();
  while (launches < 50)
    std::this_thread::yield();
  std::puts("ok");
}
