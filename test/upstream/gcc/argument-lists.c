// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A function reads its variable arguments.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: internal compiler error

#include "check.h"

#include <stdarg.h>

#pragma omp declare target
NOINLINE int add(int first, ...) {
  va_list list;
  va_start(list, first);
  int second = va_arg(list, int);
  va_end(list);
  return first + second;
}

static int works(int id) { return add(id, 100) == id + 100; }
#pragma omp end declare target

MAIN_ON_THREADS(4, works)
