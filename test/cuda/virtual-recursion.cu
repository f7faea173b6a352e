// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Recursion through virtual calls, on objects that another kernel has built,
// needs no limit to be raised.
//
// RUN: %cuda-cc -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cuda-cc -O2 %s -o %t && %passes-on-device %t
// RUN: env WARPSTACK_TEST_TINY_SEGMENTS=1 %passes-on-device %t

#include "check.cuh"

#include <new>

constexpr int Depth = 400;

struct Solid {
  __device__ virtual int gap(const int *point) const = 0;
};

struct Slab : Solid {
  __device__ explicit Slab(int at) : at(at) {}
  __device__ int gap(const int *point) const override { return point[0] - at; }
  int at;
};

struct Pair : Solid {
  __device__ Pair(const Solid *first, const Solid *second)
      : first(first), second(second) {}
  __device__ int gap(const int *point) const override {
    int moved[3] = {point[0] + 1, point[2], point[1]};
    return first->gap(moved) + second->gap(point);
  }
  const Solid *first, *second;
};

__device__ const Solid *outermost;

__global__ void build() {
  outermost = new Slab(0);
  for (int level = 1; level <= Depth; level++)
    outermost = new Pair(outermost, new Slab(level));
}

// Every thread has its own answer, in a block of the largest size.
__global__ void query(int *right) {
  int x = threadIdx.x, point[3] = {x};
  if (x % 100 == 0)
    atomicAdd(right, outermost->gap(point) == (Depth + 1) * x);
}

int main() {
  int *right = newCounter();
  build<<<1, 1>>>();
  query<<<1, 1024>>>(right);
  EXPECT(take(right) == 11);
  std::puts("ok");
}
