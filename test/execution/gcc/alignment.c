// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Variables keep alignments that the offload compiler alone would cut to 16.
//
// RUN: %cc -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cc -O2 -g %s -o %t.O2 && %passes-on-device %t.O2

#include "check.h"

#pragma omp declare target
typedef struct {
  _Alignas(64) char bytes[3];
} Line;

char odd;
_Alignas(256) char global[5];

static NOINLINE int isAligned(void *pointer, unsigned long alignment) {
  volatile unsigned long address = (unsigned long)pointer;
  return address % alignment == 0;
}

static NOINLINE int lines(void) {
  Line line;
  return isAligned(&line, 64);
}

static NOINLINE int pages(int id) {
  _Alignas(4096) char page[100];
  fill(page, sizeof page, id);
  return isAligned(page, 4096) && lines() && holds(page, sizeof page, id);
}

// The optimizers make a plain array of it.
static inline int withLength(int id, int length) {
  _Alignas(2048) char page[length];
  fill(page, length, id);
  return isAligned(page, 2048) && pages(-id) && holds(page, length, id);
}

// Their addresses are in loops and choices, and one has none.
static NOINLINE int several(int id, int depth) {
  _Alignas(2048) int one[20], other[20], plain = id;
  for (int i = 0; i < 20; i++)
    one[i] = other[19 - i] = i * id + depth;
  int *chosen = id % 2 ? one : other, sum = 0;
  int good = isAligned(chosen, 2048) && (!depth || several(id, depth - 1));
  for (int *at = other; at < other + 20; at++)
    sum += *at + one[id];
  return good && sum == (190 + 20 * id) * plain + 40 * depth;
}

static int all(int id) {
  char shift[16 * id + 1];
  fill(shift, 1, id);
  return lines() && pages(id) && withLength(id, 24) && several(id, 2) &&
         isAligned(global, 256) && holds(shift, 1, id);
}
#pragma omp end declare target

MAIN_ON_THREADS(8, all)
