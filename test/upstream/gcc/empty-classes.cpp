// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An empty class is returned, and passed among variable arguments.
//
// RUN: %cxx -O0 %s -o %t && %passes-on-device %t
// FAULT: FAIL line|gpusim|internal compiler error

#include "check.h"

#include <cstdarg>

#pragma omp declare target
struct Empty {};

Empty make() { return {}; }

int afterEmpty(int first, ...) {
  va_list list;
  va_start(list, first);
  va_arg(list, Empty);
  int second = va_arg(list, int);
  va_end(list);
  return first + second;
}

static int works(int id) { return afterEmpty(id, make(), 100) == id + 100; }
#pragma omp end declare target

MAIN_ON_THREADS(4, works)
