// usage: cuda WORKLOAD REPEATS [BLOCKS]
// Prints the seconds that a workload takes once its kernel is warm. Built with
// -DSTOCK and no plugin, it uses the hardware stack and the driver's printf.
#include "tree.h"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>

constexpr int Threads = 128;

__device__ int total;

__device__ __noinline__ int reverseAndSum(int count) {
  auto *array = static_cast<volatile int *>(__builtin_alloca(4 * count));
  for (int i = 0; i < count; i++)
    array[i] = i ^ count;
  int sum = 0;
  for (int i = count; i-- > 0;)
    sum = 3 * sum + array[i];
  return sum;
}

extern "C" __global__ void arrays(int repeats) {
  int sum = 0;
  for (int i = 0; i < repeats; i++)
    sum += reverseAndSum(32 + (threadIdx.x + i) % 8);
  atomicAdd(&total, sum);
}

extern "C" __global__ void walk(int repeats) {
  for (int i = 0; i < repeats; i++)
    atomicAdd(&total, visit(0, threadIdx.x + i));
}

extern "C" __global__ void lines(int repeats) {
  if (threadIdx.x != 0 || blockIdx.x != 0)
    return;
#ifdef STOCK
  for (int i = 0; i < repeats; i++)
    printf("line %d\n", i);
#else
  FILE *file = fopen("/dev/null", "w");
  for (int i = 0; i < repeats; i++)
    fprintf(file, "line %d\n", i);
  fclose(file);
#endif
}

int main(int argc, char **argv) {
  std::string name = argc > 2 ? argv[1] : "";
  auto *kernel = name == "arrays"  ? arrays
                 : name == "walk"  ? walk
                 : name == "lines" ? lines
                                   : nullptr;
  if (!kernel) {
    std::fprintf(stderr, "usage: %s WORKLOAD REPEATS [BLOCKS]\n", argv[0]);
    return 2;
  }
#ifdef STOCK
  cudaDeviceSetLimit(cudaLimitStackSize, 4096);
#endif
  Node nodes[Nodes];
  plant(nodes);
  cudaMemcpyToSymbol(tree, nodes, sizeof nodes);

  int blocks = argc > 3 ? std::atoi(argv[3]) : 1;
  kernel<<<blocks, Threads>>>(0);
  cudaDeviceSynchronize();
  auto start = std::chrono::steady_clock::now();
  kernel<<<blocks, Threads>>>(std::atoi(argv[2]));
  cudaDeviceSynchronize();
  std::chrono::duration<double> taken =
      std::chrono::steady_clock::now() - start;
  std::printf("%.6f\n", taken.count());
  return cudaGetLastError() != cudaSuccess;
}
