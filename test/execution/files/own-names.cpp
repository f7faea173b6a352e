// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// <warpstack/stdio.h> in C++, on the device and where the region falls back to
// the host; and streams that a region gets from host variables.
//
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: %cxx -O2 -Wall -Werror %s -o %t
// RUN: %run -- %t | FileCheck %s -DHOST=0
// RUN: env OMP_TARGET_OFFLOAD=disabled %t | FileCheck %s -DHOST=1
// CHECK: abc, on the host [[HOST]]
// CHECK-NEXT: in a structure
#include <cstdio>
#include <omp.h>
#include <warpstack/stdio.h>

struct Context {
  std::FILE *log;
};

int main() {
  std::FILE *file = nullptr;
  std::FILE *out = stdout;
  Context context = {stdout};
#pragma omp target map(from : file)
  file = gpu_fopen("a", "w+");
#pragma omp target
  gpu_fwrite("abc", 1, 3, file);
#pragma omp target
  {
    char text[4] = "";
    std::rewind(file);
    gpu_fread(text, 1, 3, file);
    gpu_fclose(file);
    gpu_fprintf(out, "%s, on the host %d\n", text, omp_is_initial_device());
    std::fputs("in a structure\n", context.log);
  }
}
