// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// calloc and strdup work in a program that does not itself call malloc.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// RUN: %cc -O0 %s -o %t && %passes-on-device %t

#include "check.h"

#include <string.h>

#pragma omp declare target
static NOINLINE int isZero(const volatile long *numbers, int count) {
  for (int i = 0; i < count; i++)
    if (numbers[i])
      return 0;
  return 1;
}

static NOINLINE int allocates(int id) {
  char text[] = "thread ?";
  text[7] = '0' + id;
  char *whole = strdup(text), *start = strndup(text, id);
  long *numbers = calloc(id + 1, sizeof(long));
  int good = whole != text && !strcmp(whole, text) && strlen(start) == id &&
             !memcmp(start, text, id) && isZero(numbers, id + 1);
  free(whole);
  free(start);
  free(numbers);
  return good;
}
#pragma omp end declare target

MAIN_ON_THREADS(8, allocates)
