// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// CUDA 13 is on the path.
//
// REQUIRES: cuda-13
// RUN: env PATH=%cuda-13/bin:$PATH %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: Value 'sm_[0-9]+' is not defined

#include "check.h"

#pragma omp declare target
static int works(int id) { return id >= 0; }
#pragma omp end declare target

MAIN_ON_THREADS(4, works)
