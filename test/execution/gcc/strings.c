// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The C library reads no byte beyond a string, and yields to the program's own
// functions.
//
// RUN: %cc -O1 -fno-builtin %s -o %t && %passes-on-device %t

#include "check.h"

#include <string.h>

#pragma omp declare target
char two[] = "ab";

NOINLINE char *strncat(char *to, const char *from, size_t limit) {
  return to + limit;
}

static int all(int id) {
  char text[16];
  return strlen(two) == 2 && strchr(two, 'b') == two + 1 &&
         strcmp(strcat(strcpy(text, two), two), "abab") == 0 &&
         strncmp(strncpy(text, two, 16), "ac", 16) < 0 &&
         strncat(text, two, 3) == text + 3 &&
         snprintf(text, 16, "%s%d", two, id) == 3 && text[2] == '0' + id;
}
#pragma omp end declare target

MAIN_ON_THREADS(2, all)
