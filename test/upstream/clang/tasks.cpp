// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A task's private object is destroyed when the task ends.
//
// RUN: %cxx -O2 %s -o %t && %passes-on-device %t
// FAULT: FAIL line

#include "check.h"

#pragma omp declare target
static int alive;

struct Counted {
  Counted() { alive++; }
  Counted(const Counted &other) : value(other.value) { alive++; }
  ~Counted() { alive--; }
  int value = 4;
};
#pragma omp end declare target

int main() {
  int seen = 0, left = -1;
#pragma omp target map(seen, left)
  {
    {
      Counted object;
#pragma omp task firstprivate(object) shared(seen)
      seen = object.value;
#pragma omp taskwait
    }
    left = alive;
  }
  EXPECT(seen == 4);
  EXPECT(left == 0);
  puts("ok");
}
