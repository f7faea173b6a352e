// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Threads jump at different times, in a kernel that has no file but does need
// other parts of the C library.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
//
// Only then has each thread its own note that it is jumping.
// RUN: warpstack inspect %t | grep 'features.*files'

#include "check.h"

#include <setjmp.h>
#include <string.h>

enum { Threads = 48, Rounds = 4 };

__attribute__((noinline)) static int measure(jmp_buf back, const char *text) {
  if (strspn(text, "a") % 3 == 0)
    longjmp(back, 1);
  return strlen(text);
}

__attribute__((noinline)) static int attempt(int length) {
  char text[Threads + Rounds] = {0};
  jmp_buf back;
  memset(text, 'a', length);
  if (setjmp(back))
    return -1;
  return measure(back, text);
}

int main(void) {
  int wrong = 0;
#pragma omp target teams distribute parallel for reduction(+ : wrong)
  for (int i = 0; i < Threads; i++)
    for (int length = i; length < i + Rounds; length++)
      wrong += attempt(length) != (length % 3 ? length : -1);
  EXPECT(wrong == 0);
  puts("ok");
}
