// A large known frame plus something unbounded needs no setting, even with
// many threads.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t

#include "check.h"

#pragma omp declare target
static NOINLINE int small(int id) {
  char array[id % 100 + 1];
  fill(array, sizeof array, id);
  return holds(array, sizeof array, id);
}

static NOINLINE int big(int id) {
  char array[600 * 1024];
  int (*volatile step)(int) = small;
  fill(array, 32, id);
  fill(array + sizeof array - 32, 32, id + 1);
  return step(id) && holds(array, 32, id) &&
         holds(array + sizeof array - 32, 32, id + 1);
}
#pragma omp end declare target

MAIN_ON_THREADS(1024, big)
