// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A callee overwrites a structure that it got by value, without reading it.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: never initialized

#include "check.h"

#pragma omp declare target
typedef struct {
  long members[1];
} Box;

static NOINLINE long overwrite(char *out, Box box) {
  box.members[0] = 7;
  fill(out, 1, 1);
  return box.members[0];
}

static NOINLINE long call(int id, char *out) {
  Box box;
  box.members[0] = 3 * id;
  long (*volatile pointer)(char *, Box) = overwrite;
  return overwrite(out, box) + pointer(out, box);
}

static int works(int id) {
  char out;
  return call(id, &out) == 14;
}
#pragma omp end declare target

MAIN_ON_THREADS(4, works)
