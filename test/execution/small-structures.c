// The host returns these in registers, and GCC's devices in memory.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t

#include "check.h"

struct Pair {
  long first;
  int second;
};

#pragma omp declare target
static NOINLINE struct Pair make(int id) {
  if (id % 2)
    return (struct Pair){id, 1};
  return (struct Pair){2, id};
}

static int all(int id) {
  struct Pair pair = make(id);
  return pair.first * pair.second == (id % 2 ? id : 2 * id);
}
#pragma omp end declare target

MAIN_ON_THREADS(4, all)
