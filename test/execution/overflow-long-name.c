// A name that does not fit the fault record is cut.
//
// RUN: %cc -O2 %s -o %t
// RUN: %fails %run --stack-size 4K -- %t 2>&1 | grep -Ex '  in function f{463}'

#include "check.h"

#define FIVE(a) a##a##a##a##a
#define TIMES_5(a) FIVE(a)
#define NAME TIMES_5(TIMES_5(ffffffffffffffffffff))

#pragma omp declare target
NOINLINE int NAME(int id) {
  char array[8000 + id];
  fill(array, 16, id);
  return holds(array, 16, id);
}
#pragma omp end declare target

MAIN_ON_THREADS(1, NAME)
