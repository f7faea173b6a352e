// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A program that checks no errors still hears of a bad setting, which ends it,
// and of a GPU that it was not built for.
//
// RUN: rm -rf %t.d && mkdir -p %t.d/big && cd %t.d && seq 20000 > big/file
// RUN: %cuda-cc -O2 %s -o %t && %passes-on-device %t
// RUN: for bad in STACK_SIZE=64KB FS=disk FS_ROOT=missing \
// RUN:     'FS_PRELOAD=big WARPSTACK_FS=memory WARPSTACK_FS_SIZE=8K'; do \
// RUN:   %fails %run -- env WARPSTACK_$bad %t > out 2>&1 && count 1 < out && \
// RUN:   grep "warpstack: .*WARPSTACK_${bad/=*}: " out || exit; done
// RUN: %run -- env WARPSTACK_STACK_SIEZ=64K %t 2>&1 | FileCheck %s
// CHECK: warpstack: warning: WARPSTACK_STACK_SIEZ is not a setting
// CHECK-NEXT: {{^ok$}}
//
// RUN: %run -- env GPUSIM_DEVICES=sm_90 %t 2>&1 | grep warpstack: > out
// RUN: count 1 < out && grep -e 'no image .* --offload-arch=sm_90$' out
//
// RUN: warpstack run --sim=sm_90 -- warpstack cc %clangxx -O2 \
// RUN:   --offload-arch=native %s -o %t
// RUN: env SIMULATED_ARCH=sm_90 %passes-on-device %t

#include <cstdio>

__global__ void greet(char letter) { fputc(letter, stdout); }

int main() {
  greet<<<1, 1>>>('o');
  greet<<<1, 1>>>('k');
  cudaDeviceSynchronize();
  std::puts("");
}
