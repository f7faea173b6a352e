// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Many threads convert numbers at once, in a program that opens no file. newlib
// has one pool of big numbers for all of them on nvptx, and no %z on amdgcn.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// RUN: %cc -O0 -DERRNO %s -o %t && %passes-on-device %t

#include "check.h"

#include <errno.h>
#include <inttypes.h>
#include <omp.h>
#include <string.h>

enum { Threads = 40, Room = 80 };

#pragma omp declare target
static void print(char *text, int i) {
  snprintf(text, Room, " %d,0x%zx,%.17g,%.9g", -i, (size_t)i, 1e100 / (i + 3),
           1.0f / (i + 7));
}

static int readsBack(char *text, int i) {
  char *end;
  int good = atoi(text) == -i && atol(text) == -i && atoll(text) == -i &&
             atof(text) == -i && strtoimax(text, NULL, 10) == -i;
  good &= strtol(text, &end, 10) == -i && *end == ',';
  good &= strtoull(end + 1, &end, 0) == (unsigned)i;
  good &= strtod(end + 1, &end) == 1e100 / (i + 3);
  good &= strtof(end + 1, &end) == 1.0f / (i + 7) && !*end;
#ifdef ERRNO
  errno = 0;
  strtol(i % 2 ? "99999999999999999999" : "9", NULL, 10);
  good &= errno == (i % 2 ? ERANGE : 0);
#endif
  return good;
}
#pragma omp end declare target

int main(void) {
  char texts[Threads][Room], expected[Room];
  int good[Threads];
#pragma omp target teams distribute parallel for map(from : texts, good)
  for (int i = 0; i < Threads; i++) {
    print(texts[i], i);
    good[i] = !omp_is_initial_device() && readsBack(texts[i], i);
  }
  for (int i = 0; i < Threads; i++) {
    print(expected, i);
    EXPECT(strcmp(texts[i], expected) == 0);
    EXPECT(good[i]);
  }
  puts("ok");
}
