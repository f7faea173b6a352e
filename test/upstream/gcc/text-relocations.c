// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A position-independent program is linked with no warning.
//
// RUN: %cc -O2 -fPIE -pie -Wl,--fatal-warnings %s -o %t && %passes-on-device %t
// FAULT: DT_TEXTREL|read-only section

#include "check.h"

#pragma omp declare target
static int works(int id) { return id >= 0; }
#pragma omp end declare target

MAIN_ON_THREADS(4, works)
