// Blocks may wait for earlier ones, as in a single-pass scan, however few have
// stacks. The first may also wait for all the others.
//
// RUN: %cuda-cc -O2 %s -o %t
// RUN: for seed in 1 2 3; do env GPUSIM_SEED=$seed GPUSIM_MULTIPROCESSORS=1 \
// RUN:   %passes-on-device --stack-size 4K --memory-limit 2M %t || exit; done

#include "check.cuh"

__device__ int blockNumber() { return blockIdx.x + gridDim.x * blockIdx.y; }

__global__ void inTurn(volatile int *turn, int length) {
  int good = __syncthreads_and(keeps(length, threadIdx.x));
  if (threadIdx.x != 0)
    return;
  while (*turn != blockNumber()) {
  }
  *turn = good ? blockNumber() + 1 : -1;
}

__global__ void firstEndsLast(int *count, int length) {
  if (!keeps(length, threadIdx.x) || threadIdx.x != 0)
    return;
  while (blockNumber() == 0 &&
         *static_cast<volatile int *>(count) != gridDim.x * gridDim.y - 1) {
  }
  atomicAdd(count, 1);
}

int main(int argc, char **argv) {
  int *counter = newCounter();
  int rows = argc > 1 ? std::atoi(argv[1]) : 4;
  for (dim3 grid : {dim3(6 * rows), dim3(6, rows)}) {
    inTurn<<<grid, 128>>>(counter, 4);
    EXPECT(take(counter) == 6 * rows);
    firstEndsLast<<<grid, 128>>>(counter, 4);
    EXPECT(take(counter) == 6 * rows);
  }
  std::puts("ok");
}
