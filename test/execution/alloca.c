// RUN: %cc -O0 %s -o %t.O0 && %passes-on-device --stack-size 8K %t.O0
// RUN: %cc -O1 %s -o %t.O1 && %passes-on-device --stack-size 8K %t.O1
// RUN: %cc -O3 -g %s -o %t.O3 && %passes-on-device --stack-size 8K %t.O3

#include "check.h"

#include <stdint.h>

#pragma omp declare target
// Each block lives until the function returns.
static NOINLINE int accumulate(int id) {
  char *blocks[6];
  for (int k = 0; k < 6; k++) {
    blocks[k] = __builtin_alloca(id + 5 * k);
    fill(blocks[k], id + 5 * k, id + k);
  }
  int good = 1;
  for (int k = 0; k < 6; k++)
    good &= holds(blocks[k], id + 5 * k, id + k);
  return good;
}

static NOINLINE int isAligned(void *pointer, uintptr_t alignment) {
  volatile uintptr_t address = (uintptr_t)pointer;
  return address % alignment == 0;
}

static NOINLINE int overAligned(int id) {
  char *odd = __builtin_alloca(1 + id % 3);
  char *block = __builtin_alloca_with_align(id + 1, 8 * 256);
  _Alignas(128) char array[id + 1];
  _Alignas(512) char fixed[1500];
  fill(odd, 1 + id % 3, 1);
  fill(block, id + 1, 2);
  fill(array, id + 1, 3);
  fill(fixed, 1500, 4);
  return isAligned(block, 256) && isAligned(array, 128) &&
         isAligned(fixed, 512) && holds(odd, 1 + id % 3, 1) &&
         holds(block, id + 1, 2) && holds(array, id + 1, 3) &&
         holds(fixed, 1500, 4);
}

// Every way out of a scope must give its array back, or 8K runs out.
static NOINLINE int scopes(int id) {
  int good = 1, trip = 0;
again:
  for (; trip < 120; trip++) {
    char outer[200 + id];
    fill(outer, 8, trip);
    if (trip % 4 == 0)
      continue;
    {
      char inner[300 + trip][2];
      fill(inner[0], 8, id);
      good &= holds(outer, 8, trip);
      if (trip % 4 == 1) {
        trip++;
        goto again;
      }
    }
    good &= holds(outer, 8, trip);
  }
  return good;
}

static int all(int id) {
  char mine[id + 1];
  fill(mine, id + 1, id);
  return accumulate(id) && overAligned(id) && scopes(id) &&
         holds(mine, id + 1, id);
}
#pragma omp end declare target

MAIN_ON_THREADS(40, all)
