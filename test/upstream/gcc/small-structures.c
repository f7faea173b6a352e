// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A structure of narrow members, with the mode of an integer, goes by value.
//
// RUN: %cc -O0 %s -o %t && %passes-on-device %t
// FAULT: misaligned

#include "check.h"

#pragma omp declare target
typedef struct {
  short members[8];
} Shorts;

Shorts bump(short step, Shorts value, short index) {
  value.members[index] += step;
  fill((char *)&step, 1, 0);
  return value;
}

typedef struct {
  int members[2];
} Ints;

int second(char before, Ints value, int index) {
  fill(&before, 1, 0);
  return value.members[index];
}

static int works(int id) {
  return bump(2, (Shorts){{id, 5}}, 1).members[1] == 7 &&
         second(0, (Ints){{0, id}}, 1) == id;
}
#pragma omp end declare target

MAIN_ON_THREADS(4, works)
