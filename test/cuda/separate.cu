// Relocatable device code, and a shared library with kernels of its own.
//
// RUN: %cuda-cc -O2 -fgpu-rdc -DPART=1 -c %s -o %t.1.o -MD -MF %t.d
// RUN: grep -q check.cuh %t.d
// RUN: %cuda-cc -O2 -fgpu-rdc -DPART=2 -c %s -o %t.2.o
// RUN: %cuda-cc -O2 -DPART=3 -shared -fPIC %s -o %t.so
// RUN: echo '-fgpu-rdc %t.1.o %t.2.o %t.so' > %t.response
// RUN: %cuda-cc @%t.response -o %t && %passes-on-device --stack-size 4K %t
// RUN: %expect-stats %t.json 'launches == 3' 'stack_allocations == 1'
// RUN: %cuda-cc -O2 -fgpu-rdc -Werror -DPART=1 %s %t.2.o %t.so -o %t 2> %t.log
// RUN: not grep unused %t.log && %passes-on-device --stack-size 4K %t
//
// A static library, with and without optimization at the link.
// RUN: rm -f %t.a && ar rc %t.a %t.1.o
// RUN: %cuda-cc -fgpu-rdc %t.2.o %t.a %t.so -o %t && %passes-on-device %t
// DEFINE: %{lto} = %cuda-cc -O2 -fgpu-rdc -foffload-lto
// RUN: %{lto} -DPART=1 -c %s -o %t.1.o && rm %t.a && ar rc %t.a %t.1.o
// RUN: %{lto} -DPART=2 %s %t.a %t.so -o %t && %passes-on-device %t

#include "check.cuh"

__device__ bool elsewhere(int length);
void runInLibrary(int *good);

#if PART == 1
__device__ bool elsewhere(int length) {
  return keeps(length, threadIdx.x + 40 * (threadIdx.y + 5 * threadIdx.z));
}
#elif PART == 2
__global__ void caller(int *good, int length) {
  volatile int mine[length];
  mine[0] = mine[length - 1] = 5;
  atomicAdd(good, elsewhere(length) && mine[0] == 5 && mine[length - 1] == 5);
}

int main() {
  int *good = newCounter();
  caller<<<2, 40>>>(good, 30);
  caller<<<2, dim3(4, 5, 2)>>>(good, 30);
  runInLibrary(good);
  EXPECT(take(good) == 170);
  std::puts("ok");
}
#else
__global__ void inLibrary(int *good, int length) {
  atomicAdd(good, keeps(length, 3));
}
void runInLibrary(int *good) { inLibrary<<<1, 10>>>(good, 20); }
#endif
