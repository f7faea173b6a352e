// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// printf and assert in C++, which need the file service on AMD devices.
//
// RUN: %cxx -O0 %s -o %t.O0 && %run -- %t.O0 | FileCheck %s
// RUN: %cxx -O2 %s -o %t && %run --stats %t.json -- %t | FileCheck %s
// RUN: %expect-stats %t.json 'launches == 2'
// RUN: %fails %run -- %t fail 2>&1 | FileCheck %s --check-prefixes=CHECK,FAIL

#include <cassert>
#include <cstdio>
#include <omp.h>

int main(int argc, char **) {
  // CHECK: host 0: 1 2.50 c -4000000000 text 7 0.125
  // CHECK-NEXT: no arguments
#pragma omp target
  {
    std::printf("host %d: %d %.2f %c %ld %s %hd %g\n", omp_is_initial_device(),
                1, 2.5, 'c', -4000000000L, "text", short{7}, 0.125F);
    std::printf("no arguments\n");
  }
  std::fflush(stdout);

  // CHECK-COUNT-70: {{^thread [0-9]+ of 70$}}
  // FAIL: printing.cpp:[[#@LINE+6]]: {{.*}}argc == 1
#pragma omp target parallel num_threads(70)
  {
    printf("thread %d of %d\n", omp_get_thread_num(), omp_get_num_threads());
#pragma omp barrier
    if (omp_get_thread_num() == 33)
      assert(argc == 1);
  }
}
