// A frame must survive a call through a pointer, through a function with no
// frame, to a variadic function, and to another unit.
//
// RUN: %cc -O2 -DOTHER_UNIT -c %s -o %t.other.o
// RUN: %cc -O0 %s %t.other.o -o %t.O0 && %passes-on-device %t.O0
// RUN: %cc -O2 %s %t.other.o -o %t.O2 && %passes-on-device %t.O2

#include "check.h"

#pragma omp declare target
typedef int Step(int);
int inOtherUnit(Step *next, int id);

#ifdef OTHER_UNIT
int inOtherUnit(Step *next, int id) {
  char mine[id + 30];
  fill(mine, id + 30, 9);
  return next(id) && holds(mine, id + 30, 9);
}
#else
static NOINLINE int dynamic(int id) {
  char mine[id + 50];
  fill(mine, id + 50, 1);
  return holds(mine, id + 50, 1);
}

static NOINLINE int large(int id) {
  char mine[1100];
  fill(mine, 1100, id);
  return dynamic(id) && holds(mine, 1100, id);
}

// Called often enough that a stack pointer left too low would run out.
static NOINLINE int repeat(Step *volatile step, int id) {
  int good = 1;
  for (int k = 0; k < 3; k++)
    good &= step(id);
  return good;
}

static int all(int id) {
  char mine[id + 1];
  fill(mine, id + 1, id);
  Step *step = id % 2 ? dynamic : large;
  return repeat(step, id) && inOtherUnit(step, id) && large(id) &&
         holds(mine, id + 1, id);
}
#endif
#pragma omp end declare target

#ifndef OTHER_UNIT
MAIN_ON_THREADS(40, all)
#endif
