// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// GCC's copy of the argument would not be aligned.
//
// RUN: not %cc -O1 %s -o %t 2>&1 | FileCheck %s

#pragma omp declare target
typedef struct {
  _Alignas(2048) int first;
} Page;

__attribute__((noipa)) int firstOf(Page page) { return page.first; }
#pragma omp end declare target

int main(int argc, char **argv) {
#pragma omp target map(argc)
  // CHECK: :[[@LINE+1]]:{{.*}} error: warpstack: {{.*}} more than 1 KiB cannot be passed
  argc = firstOf((Page){argc});
  return argc;
}
