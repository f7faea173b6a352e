// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A `nowait` region sees its firstprivate data as it was where the region was
// met.
//
// RUN: %cxx -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cxx -O2 %s -o %t.O2 && %passes-on-device %t.O2
// RUN: not %cxx -DREFUSED -c %s -o %t.o 2>&1 | FileCheck %s

#include "check.h"

#include <string>

struct Counted {
  explicit Counted(int value) : value(value) {}
  Counted(const Counted &other) : value(other.value) {}
  int value;
};

// Its locals are gone before the region starts. The array of pointers has the
// type of Clang's own, and the section has no constant size.
static NOINLINE void start(int *results, int count, int index, bool offloads) {
  std::string needsCleanup(100, 'x');
  Counted object(index);
  int array[3] = {1, 2, 10 * index};
  void *pointers[6] = {results};
#pragma omp target nowait if (offloads) firstprivate(object, array, pointers)  \
    map(results[index : count])
  results[index] = object.value + array[2] + !pointers[0] + !!pointers[5];
}

int main(int argc, char **) {
  int results[20] = {};
  for (int i = 0; i < 20; i++)
    start(results, argc, i, i % 5);
#pragma omp taskwait
  for (int i = 0; i < 20; i++)
    EXPECT(results[i] == 11 * i);
#ifdef REFUSED
  // CHECK: warpstack: Clang cannot make an array of variable length firstprivate
  int variable[argc];
#pragma omp target nowait firstprivate(variable)
  variable[0]++;
#endif
  puts("ok");
}
