// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A function has a second name.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: alias definitions not supported

#include "check.h"

#pragma omp declare target
NOINLINE int twice(int number) { return 2 * number; }
int doubled(int) __attribute__((alias("twice")));
static int works(int id) { return doubled(id) == id + id; }
#pragma omp end declare target

MAIN_ON_THREADS(4, works)
