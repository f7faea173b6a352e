// A program may set its own limit for the hardware stack at any time, and the
// guards follow it.
//
// RUN: %cuda-cc -O2 %s -o %t && %passes-on-device %t
// RUN: %fails %run --memory-limit 1G -- %t 2000 2>&1 | FileCheck %s
// CHECK: warpstack: stack overflow in kernel query
// CHECK: WARPSTACK_HARDWARE_STACK_SIZE

#include "check.cuh"

#include <new>

struct Solid {
  __device__ virtual int gap(const int *point) const { return point[0]; }
};

struct Shifted : Solid {
  __device__ explicit Shifted(const Solid *inner) : inner(inner) {}
  __device__ int gap(const int *point) const override {
    int moved[8] = {point[0] + 1, point[1]};
    // This keeps the recursion on the hardware stack.
    __syncwarp(1);
    return inner->gap(moved) + point[1];
  }
  const Solid *inner;
};

__device__ const Solid *levels[2001];

__global__ void build(int count) {
  levels[0] = new Solid;
  for (int level = 1; level <= count; level++)
    levels[level] = new Shifted(levels[level - 1]);
}

__global__ void query(int *gap, int depth) {
  int point[2] = {7, 2};
  *gap = levels[depth]->gap(point);
}

static void check(int depth) {
  static int *gap = newCounter();
  query<<<1, 1>>>(gap, depth);
  EXPECT(take(gap) == 7 + 3 * depth);
}

int main(int argc, char **argv) {
  int deepest = argc > 1 ? std::atoi(argv[1]) : 100;
  build<<<1, 1>>>(deepest);
  check(1);
  for (int kibibytes : {2, 32, 4, 16}) {
    EXPECT(cudaDeviceSetLimit(cudaLimitStackSize, kibibytes << 10) ==
           cudaSuccess);
    check(std::min(10 * kibibytes, 100));
  }
  check(deepest);
  std::puts("ok");
}
