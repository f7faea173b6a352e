// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The guard comes before the driver's limit, however much of the hardware stack
// the kernel's own frame takes.
//
// RUN: unset GPUSIM_MULTIPROCESSORS
// RUN: warpstack cc --frame-threshold=8000 %clang -fopenmp \
// RUN:   --offload-arch=%arch -O2 %s -o %t
// RUN: %fails %run -- %t 2>&1 | FileCheck %s
// CHECK: warpstack: stack overflow in kernel
// CHECK: Set WARPSTACK_HARDWARE_STACK_SIZE
//
// RUN: %fails env WARPSTACK_HARDWARE_STACK_SIZE=1G %run -- %t 2>&1 \
// RUN:   | grep 'cannot size the hardware stack.*WARPSTACK_HARDWARE_STACK_SIZE'
// The device has no memory for so much in every thread.
// RUN: %if nvptx %{ %fails env WARPSTACK_HARDWARE_STACK_SIZE=400K %run -- %t 2>&1 \
// RUN:   | grep 'WARPSTACK_HARDWARE_STACK_SIZE: .*out of memory' %}

#pragma omp declare target
int depth(int n);
int (*volatile deeper)(int) = depth;
int depth(int n) {
  // With a convergent operation, the recursion cannot become a loop.
#if defined(__NVPTX__) || defined(__AMDGPU__)
  __asm__ volatile("");
#endif
  return n ? deeper(n - 1) + 1 : 0;
}
#pragma omp end declare target

int main(int argc, char **argv) {
#pragma omp target map(argc)
  {
    volatile char frame[4000];
    frame[argc] = 1;
    argc = depth(100000 * argc) + frame[argc];
  }
  return 0;
}
