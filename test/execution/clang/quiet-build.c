// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The flags that `cc` adds cause no warning, in a compile or a link.
//
// RUN: %cc -O2 -c %s -o %t.o 2>&1 | count 0
// RUN: %cc -O2 %t.o -o %t 2>&1 | count 0
// RUN: %passes-on-device %t

#include "check.h"

#pragma omp declare target
static int works(int id) { return id >= 0; }
#pragma omp end declare target

MAIN_ON_THREADS(2, works)
