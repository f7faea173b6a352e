// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// CUDA code can use the standard names, and units compiled apart mark their
// image.
//
// RUN: warpstack cc %clang -O2 -x cuda --cuda-device-only --offload-arch=sm_80 \
// RUN:   -nogpuinc -nogpulib -Xclang -target-feature -Xclang +ptx78 -Wall -Werror \
// RUN:   -Wno-unknown-cuda-version -isystem %build/lib/warpstack/wrappers -S %s -o %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %assemble %t.ptx
//
// CHECK-DAG: .weak .global {{.*}} gpu_stderr
// CHECK-DAG: __warpstack_uses_files
// CHECK-DAG: gpu_fopen
// CHECK-DAG: gpu_fscanf
#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

extern "C" __attribute__((global)) void kernel(int *number) {
  if (FILE *file = std::fopen("in", "r"))
    fscanf(file, "%d", number);
  else
    fprintf(stderr, "error %d\n", errno);
  struct stat status;
  int descriptor = open("in", O_RDONLY);
  *number += fstat(descriptor, &status) + close(descriptor);
}

void host() { std::fprintf(stderr, "%d\n", errno); }
