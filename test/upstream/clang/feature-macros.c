// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The unit chooses what glibc declares.
//
// RUN: %cc -O1 -Werror %s -o %t && %passes-on-device %t
// FAULT: undeclared|redefined

#define _GNU_SOURCE
#define _POSIX_C_SOURCE 200112L
#include "check.h"

#include <string.h>

static int findsEnd(int id) {
  char text[] = "abcd";
  return strchrnul(text, 'a' + id) == text + id;
}

MAIN_ON_THREADS(5, findsEnd)
