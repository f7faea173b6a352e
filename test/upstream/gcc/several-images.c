// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A program and two libraries each have a region in a function called `step`.
//
// RUN: %cc -O2 -DLIBRARY=linked -DADD=100 -fPIC -shared %s -o %t.linked.so
// RUN: %cc -O2 -DLIBRARY=opened -DADD=200 -fPIC -shared %s -o %t.opened.so
// RUN: %cc -O2 -DADD=1 -DPATH='"%t.opened.so"' %s %t.linked.so -o %t
// RUN: timeout --signal=KILL 20 warpstack run --sim=%arch --stats %t.json -- %t \
// RUN:   | tee /dev/stderr | grep -x ok && %expect-stats %t.json 'launches > 0'
// FAULT: FAIL line|GCN|libgomp

#include "check.h"

#include <dlfcn.h>

#pragma omp declare target
static int calls;
#pragma omp end declare target

static NOINLINE int step(int value) {
#pragma omp target map(value) nowait
  value += ADD + 1000 * calls++;
#pragma omp taskwait
  return value;
}

#ifdef LIBRARY
int LIBRARY(int value) { return step(value); }
#else
int linked(int value);

int main(void) {
  for (int round = 0; round < 3; round++) {
    EXPECT(step(5) == 6 + 1000 * round);
    void *library = dlopen(PATH, RTLD_NOW);
    EXPECT(((int (*)(int))dlsym(library, "opened"))(5) == 205);
    EXPECT(linked(5) == 105 + 1000 * round);
    dlclose(library);
  }
  puts("ok");
}
#endif
