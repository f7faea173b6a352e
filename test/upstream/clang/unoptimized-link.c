// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The program is optimized too little for the link to drop unused functions.
//
// RUN: %cc -O0 %s -o %t && %passes-on-device %t
// RUN: %cc -O1 %s -o %t && %passes-on-device %t
// FAULT: Stack dump|crash|Segmentation

#include "check.h"

#pragma omp declare target
static int works(int id) { return id >= 0; }
#pragma omp end declare target

MAIN_ON_THREADS(4, works)
