// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A library with a teams construct is closed, and the program goes on.
//
// RUN: %cc -O2 -DLIBRARY -fPIC -shared %s -o %t.so
// RUN: %cc -O2 -DPATH='"%t.so"' %s -o %t
// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 \
// RUN:   timeout --signal=KILL 15 warpstack run --sim=%arch -- %t | grep -x ok
// FAULT: Duplicate node

#include "check.h"

#include <dlfcn.h>
#include <omp.h>

static int countTeams(void) {
  int teams = 0;
#pragma omp target teams num_teams(2) reduction(+ : teams)
#pragma omp parallel num_threads(1)
  teams += !omp_is_initial_device();
  return teams;
}

#ifdef LIBRARY
int inLibrary(void) { return countTeams(); }
#else
int main(void) {
  for (int round = 0; round < 3; round++) {
    void *library = dlopen(PATH, RTLD_NOW);
    EXPECT(((int (*)(void))dlsym(library, "inLibrary"))() == 2);
    dlclose(library);
    EXPECT(countTeams() == 2);
  }
  puts("ok");
}
#endif
