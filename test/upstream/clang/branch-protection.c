// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Distributions build with -fcf-protection.
//
// RUN: %cc -O2 -fcf-protection %s -o %t && %passes-on-device %t
// FAULT: cf-protection.* cannot be specified on this target

#include "check.h"

#pragma omp declare target
static int works(int id) { return id >= 0; }
#pragma omp end declare target

MAIN_ON_THREADS(4, works)
