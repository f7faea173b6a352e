// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The host returns this structure in registers, and a device in memory.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: internal compiler error

#include "check.h"

#pragma omp declare target
struct Pair {
  long first;
  int second;
};

static NOINLINE struct Pair make(int id) {
  if (id % 2)
    return (struct Pair){id, 1};
  return (struct Pair){2, id};
}

static int works(int id) {
  struct Pair pair = make(id);
  return pair.first * pair.second == (id % 2 ? id : 2 * id);
}
#pragma omp end declare target

MAIN_ON_THREADS(4, works)
