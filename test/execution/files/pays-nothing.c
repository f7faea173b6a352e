// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A program that only calls printf, and has a `read` of its own, gets no file
// library, no memory for files and no thread.
//
// With Clang on AMDGCN, printf itself needs the file library.
// UNSUPPORTED: clang && amdgcn
//
// From GCC 15 on, newlib's printf brings its own `read` into the link.
// RUN: %cc -O2 %if gcc && gcc-15+ %{ -Dread=own %} %s -o %t && not grep -a gpu_ %t
// RUN: %run --stats %t.json -- %t | FileCheck %s
// libgomp takes a heap of 100 MiB on amdgcn.
// RUN: %expect-stats %t.json 'launches == 1' \
// RUN:   'device_bytes_peak < 64 %if gcc && amdgcn %{ + 100 %} << 20'
// CHECK-DAG: read 42
// CHECK-DAG: service threads: 0
#include <stdio.h>
#include <stdlib.h>

#pragma omp declare target
__attribute__((noinline)) int read(int value) { return value + 41; }
#pragma omp end declare target

int main(int argc, char **argv) {
#pragma omp target
  printf("read %d\n", read(argc));
  return system("echo service threads: $(cat /proc/$PPID/task/*/comm | "
                "grep -c warpstack-files)");
}
