// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A kernel is compiled alone, on a machine that has no CUDA toolkit.
//
// REQUIRES: nvptx
// RUN: warpstack cc %clang --target=nvptx64-nvidia-cuda -march=sm_80 -nogpulib \
// RUN:   --cuda-path=/nowhere -fno-crash-diagnostics -S %s -o - | FileCheck %s
// FAULT: PTX version 4.2 does not support

// CHECK: .version 7.0
__attribute__((nvptx_kernel)) void clear(int *value) { *value = 0; }
