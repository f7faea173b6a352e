// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The link collects unused sections.
//
// RUN: %cc -O2 -Wl,--gc-sections %s -o %t && %passes-on-device %t
// FAULT: --gc-sections probably dropped

#include "check.h"

#pragma omp declare target
static int works(int id) { return id >= 0; }
#pragma omp end declare target

MAIN_ON_THREADS(4, works)
