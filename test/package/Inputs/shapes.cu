// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Kernels with arguments of every shape, for CUDA and for HIP.
#define KERNEL __attribute__((global))

struct Mixed {
  char letter;
  double real;
  int numbers[3];
};

extern "C" KERNEL void mix(int *out, char a, Mixed b, float c) {
  *out = a + b.numbers[1] + c;
}

template <typename T>
KERNEL void scale(T *out) {
  volatile T scratch[20];
  scratch[*out] = 1;
  *out = scratch[2];
}
template KERNEL void scale<int>(int *);
