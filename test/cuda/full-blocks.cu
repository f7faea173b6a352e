// A kernel with a soft stack or files can have as much shared memory, and as
// many threads, as one without. Where it cannot, the message says why.
//
// RUN: %cuda-cc -O2 %s -o %t
// RUN: env GPUSIM_MULTIPROCESSORS=1 %passes-on-device %t
// RUN: %fails %run --stack-size 1K -- %t 2000 2>&1 | FileCheck %s
// CHECK: warpstack: stack overflow in kernel withStatic
// CHECK: at least {{[0-9]+}} bytes needed, 1024 available
//
// RUN: %fails %run -- %t 1 all 2>&1 | FileCheck %s --check-prefix=DYNAMIC
// DYNAMIC: at most 166912 bytes of shared memory, and warpstack needs 48 of them
// RUN: not %cuda-cc -O2 -DREFUSED -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=STATIC
// STATIC: has 49152 bytes of static shared memory, and may have 49104

#include "check.cuh"

constexpr int UsualBytes = 48 << 10;
// More than one multiprocessor holds, so that the blocks claim slots.
constexpr int Blocks = 12;

__device__ void useEnds(volatile int *shared, int bytes, int length,
                        int *good) {
  int last = bytes / sizeof(int) - 1;
  shared[threadIdx.x] = shared[last - threadIdx.x] = blockIdx.x;
  __syncthreads();
  volatile int fixed[300];
  fixed[length % 300] = keeps(length, threadIdx.x);
  atomicAdd(good, fixed[length % 300] && shared[threadIdx.x] == blockIdx.x &&
                      shared[last - threadIdx.x] == blockIdx.x);
}

__global__ void withStatic(int length, int *good) {
  __shared__ int shared[UsualBytes / sizeof(int)];
  useEnds(shared, sizeof shared, length, good);
#ifdef REFUSED
  fputs("\n", stderr);
#endif
}

template <bool UsesFiles>
__global__ void withDynamic(int bytes, int length, int *good) {
  extern __shared__ int dynamic[];
  useEnds(dynamic, bytes, length, good);
  if (UsesFiles && length < 0)
    fprintf(stderr, "%d %g\n", length, 1.0 / bytes);
}

int main(int argc, char **argv) {
  int *good = newCounter(), length = argc > 1 ? std::atoi(argv[1]) : 3, most;
  withStatic<<<Blocks, 32>>>(length, good);
  EXPECT(take(good) == Blocks * 32);
  withDynamic<false><<<Blocks, 32, UsualBytes>>>(UsualBytes, length, good);
  EXPECT(take(good) == Blocks * 32);
  withDynamic<true><<<3, 1024, UsualBytes>>>(UsualBytes, length, good);
  EXPECT(take(good) == 3 * 1024);

  cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
  auto *kernel = argc > 2 ? withDynamic<true> : withDynamic<false>;
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                       most);
  kernel<<<Blocks, 32, most>>>(most, length, good);
  EXPECT(take(good) == Blocks * 32);
  std::puts("ok");
}
