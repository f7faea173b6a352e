// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// CUDA 12 is on the path.
//
// RUN: env PATH=%cuda/bin:$PATH %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: sm_35|sm_30

#include "check.h"

#pragma omp declare target
static int works(int id) { return id >= 0; }
#pragma omp end declare target

MAIN_ON_THREADS(4, works)
