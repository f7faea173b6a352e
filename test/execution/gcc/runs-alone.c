// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A kernel that depends on the libraries' global variables runs alone: one that
// was built without the plugin, or that reaches a function with hidden state.
//
// REQUIRES: nvptx
// RUN: %stock-cc -O2 %s -DWORK=0 -o %t.untagged %with-adapter
// RUN: %passes-on-device %t.untagged
// RUN: %cc -O2 %s '-DWORK=lrand48()' -o %t.direct && %passes-on-device %t.direct
// RUN: %cc -O2 %s -DPOINTER '-DWORK=draw()' -o %t.pointer \
// RUN:   -foffload-options=-fopt-info-omp 2>&1 | FileCheck %s
// CHECK: runs alone, since lrand48 keeps global state

#include "check.h"

#pragma omp declare target
int inside, overlaps, result;
#ifdef POINTER
long lrand48(void);
long (*volatile draw)(void) = lrand48;
#endif
#pragma omp end declare target

int main(void) {
#pragma omp parallel num_threads(2)
  for (int round = 0; round < 10; round++) {
    // It maps nothing, since a copy would wait for the running kernel.
#pragma omp target
    {
      __atomic_fetch_add(&inside, 1, __ATOMIC_SEQ_CST);
      for (int poll = 0; poll < 5000; poll++)
        if (__atomic_fetch_add(&inside, 0, __ATOMIC_SEQ_CST) > 1)
          overlaps = 1;
      result = WORK;
      __atomic_fetch_sub(&inside, 1, __ATOMIC_SEQ_CST);
    }
  }
#pragma omp target update from(overlaps)
  EXPECT(!overlaps);
  puts("ok");
}
