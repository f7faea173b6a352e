// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// All of the regions are in an archive.
//
// RUN: %cc -O1 -c %s -o %t.o && rm -f %t.a && ar rc %t.a %t.o
// RUN: %cc -O1 %t.a -o %t && %passes-on-device %t
// FAULT: no device image|has no image

#include "check.h"

#pragma omp declare target
static int works(int id) { return id >= 0; }
#pragma omp end declare target

MAIN_ON_THREADS(4, works)
