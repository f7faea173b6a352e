// A kernel that uses files is held to few registers, in relocatable code too,
// unless it calls a function whose registers are chosen apart from it. A block
// that is then too large is told what to do.
//
// RUN: %cuda-cc -O2 -fgpu-rdc %s -o %t && %passes-on-device %t 2>&1 \
// RUN:   | FileCheck %s
// CHECK: warpstack: cannot run kernel {{.*}}heavy{{.*}} Give it __launch_bounds__(1024)

#include "check.cuh"

__device__ __noinline__ double mix(const volatile int *from) {
  double values[60], sum = 0;
#pragma unroll
  for (double &value : values)
    value = *from;
#pragma unroll
  for (double value : values)
    sum = sum * *from + value;
  return sum;
}

__global__ void light(int *count) {
  if (atomicAdd(count, 1) < 0)
    fprintf(stderr, "%g\n", 1.0 / *count);
}

__global__ void heavy(int *count) { fprintf(stderr, "%g\n", mix(count)); }

int main() {
  int *count = newCounter();
  light<<<1, 1024>>>(count);
  EXPECT(take(count) == 1024);
  heavy<<<1, 1024>>>(count);
  EXPECT(cudaGetLastError() == cudaErrorLaunchOutOfResources);
  std::puts("ok");
}
