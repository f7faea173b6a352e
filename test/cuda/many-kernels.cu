// Many kernels share the parts of their entries, whatever each needs.
//
// RUN: %cuda-cc -O2 -fgpu-rdc %s -o %t
// RUN: env GPUSIM_MULTIPROCESSORS=1 %passes-on-device %t
// RUN: grep -aq 'func.*__warpstack_enter(' %t
// RUN: %fails %run --stack-size 2K -- %t 2>&1 | FileCheck %s
// CHECK: stack overflow in kernel void fixed<17>(int*, int)
// CHECK: at least 20{{[0-9][0-9]}} bytes needed

#include "check.cuh"

#include <utility>

template <int Number>
__global__ void fixed(int *good, int index) {
  volatile int array[496 + Number];
  array[index] = Number + threadIdx.x;
  __syncthreads();
  atomicAdd(good, array[index] == Number + threadIdx.x);
}

template <int Number>
__global__ __launch_bounds__(1024) void growing(int *good, int length) {
  atomicAdd(good, keeps(length, Number));
}

__global__ void formats(int *good, int number) {
  char text[8];
  snprintf(text, sizeof text, "%d", number);
  atomicAdd(good, text[0] == '7' && !text[1]);
}

template <int... Numbers>
void launchEach(int *good, std::integer_sequence<int, Numbers...>) {
  (fixed<Numbers><<<1, 2>>>(good, 7), ...);
  (growing<Numbers><<<1, 2>>>(good, 7), ...);
}

int main() {
  int *good = newCounter();
  launchEach(good, std::make_integer_sequence<int, 20>());
  formats<<<1, 2>>>(good, 7);
  EXPECT(take(good) == 82);

  // These blocks take turns in the slots.
  fixed<0><<<500, 32>>>(good, 7);
  EXPECT(take(good) == 500 * 32);
  growing<0><<<1, 2>>>(good, 100000);
  EXPECT(take(good) == 2);
  std::puts("ok");
}
