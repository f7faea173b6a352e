// What `warpstack doctor` runs: a soft stack in CUDA.
#include <cstdio>

__device__ int sum;

__global__ void probe(int count) {
  volatile int values[count];
  for (int i = 0; i < count; i++)
    values[i] = i;
  for (int i = 0; i < count; i++)
    sum += values[i];
}

int main() {
  probe<<<1, 1>>>(100);
  int result = 0;
  cudaMemcpyFromSymbol(&result, sum, sizeof result);
  cudaError_t error = cudaGetLastError();
  if (error == cudaSuccess && result == 4950)
    return 0;
  std::puts(error ? cudaGetErrorString(error)
                  : "The kernel gave a wrong result.");
  return 1;
}
