// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Variables keep alignments that the offload compiler alone would cut to 16.
//
// RUN: flag=-DPAGE=%if nvptx %{1024%} %else %{4096%}
// RUN: %cc $flag -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cc $flag -O2 %s -o %t.O2 && %passes-on-device %t.O2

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

// On nvptx, 1 KiB is the most that it gets.
static NOINLINE int pages(int id) {
  _Alignas(4096) char page[100];
  fill(page, sizeof page, id);
  return isAligned(page, PAGE) && lines() && holds(page, sizeof page, id);
}

static int all(int id) {
  char shift[16 * id + 1];
  fill(shift, 1, id);
  return lines() && pages(id) && isAligned(global, 256) && holds(shift, 1, id);
}
#pragma omp end declare target

MAIN_ON_THREADS(8, all)
