// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A string ends where its variable does, in the middle of a word.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: invalid 8-byte load

#include "check.h"

#include <string.h>

#pragma omp declare target
_Alignas(8) char text[] = "abcdefghij";
char *volatile hidden = text;
static int works(int id) { return strlen(hidden) == 10; }
#pragma omp end declare target

MAIN_ON_THREADS(4, works)
