// RUN: %cuda-cc -O0 -g %s -o %t.O0 && %passes-on-device --stack-size 16K %t.O0
// RUN: %cuda-cc -O2 -fgpu-default-stream=per-thread %s -o %t
// RUN: %passes-on-device --stack-size 16K %t
//
// It also links with the static CUDA runtime, which only a GPU can run.
// RUN: %cuda-cc -O2 %s -o %t.static -lcudart_static
// RUN: llvm-nm %t.static | grep __wrap_cudaLaunchKernel

#include "check.cuh"

struct alignas(16) Shape {
  char tag;
  double scale;
};

// Arguments of mixed sizes, which must be packed as the kernel takes them.
template <typename T>
__global__ void count(char length, Shape shape, int *good, short bias) {
  int thread = threadIdx.x + 8 * threadIdx.y + 64 * threadIdx.z;
  atomicAdd(good, keeps<T>(length + thread % 5, thread) && shape.tag == 'x' &&
                      shape.scale == 2.5 && bias == -3);
}

__device__ int depthOf(int n) { return n ? depthOf(n - 1) % 1000 + 1 : 0; }
__global__ void recurse(int *good, int n) { *good = depthOf(n); }

static __global__ void plain(int *good) { *good = 7; }

int main() {
  int *good = newCounter();
  Shape shape = {'x', 2.5};
  count<int><<<dim3(2, 2, 2), dim3(5, 3, 3)>>>(9, shape, good, -3);
  EXPECT(take(good) == 8 * 45);

  cudaStream_t streams[3];
  for (cudaStream_t &stream : streams) {
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    count<double><<<3, 33, 64, stream>>>(40, shape, good, -3);
  }
  EXPECT(take(good) == 3 * 3 * 33);

  char length = 3;
  short bias = -3;
  void *arguments[] = {&length, &shape, &good, &bias};
  EXPECT(cudaLaunchKernel(count<char>, 1, 7, arguments) == cudaSuccess);
  cudaLaunchConfig_t config = {};
  config.gridDim = 2;
  config.blockDim = 10;
  EXPECT(cudaLaunchKernelEx(&config, count<long>, length, shape, good, bias) ==
         cudaSuccess);
  EXPECT(take(good) == 27);

  recurse<<<1, 1>>>(good, 500);
  EXPECT(take(good) == 500);
  plain<<<1, 1>>>(good);
  EXPECT(take(good) == 7);

  // Everything is made again after a reset.
  EXPECT(cudaDeviceReset() == cudaSuccess);
  good = newCounter();
  count<int><<<1, 4>>>(9, shape, good, -3);
  EXPECT(take(good) == 4);
  std::puts("ok");
}
