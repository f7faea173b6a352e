// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An image's constructors and destructors run in order, with a checked stack
// and with files.
//
// REQUIRES: gcc-15+
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: %cxx -O0 %s -o %t && %passes-on-device %t && FileCheck %s < log
// RUN: %cxx -O2 %s -o %t && rm log && %passes-on-device %t && FileCheck %s < log
// CHECK: made 1
// CHECK-NEXT: made 2
// CHECK-NEXT: ended 2
// CHECK-NEXT: ended 1
//
// RUN: %fails %run --stack-size 2K -- %t 2>&1 | grep 'warpstack: stack overflow'

#include "check.h"

#include <omp.h>

#pragma omp declare target
struct Table {
  explicit Table(int id) : id(id) {
    volatile char scratch[5000 + id];
    scratch[0] = id;
    sum = scratch[0] * 10;
    note("made");
  }
  ~Table() { note("ended"); }

  void note(const char *what) const {
    if (omp_is_initial_device())
      return;
    FILE *log = fopen("log", "a");
    fprintf(log, "%s %d\n", what, id);
    fclose(log);
  }

  int id, sum;
};

Table first(1), second(2);
#pragma omp end declare target

int main() {
  int sum = 0;
#pragma omp target map(sum)
  sum = first.sum + second.sum;
  EXPECT(sum == 30);
  puts("ok");
}
