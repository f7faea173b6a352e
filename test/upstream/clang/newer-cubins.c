// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The only CUDA is 13, whose cubins the runtime would pass over.
//
// REQUIRES: nvptx, cuda-13
// RUN: env WARPSTACK_CUDA_ROOT=%cuda-13 %cc -O2 %s -o %t > %t.log 2>&1 \
// RUN:   && %passes-on-device %t || FileCheck %s < %t.log
// FAULT: No images found compatible

// CHECK: Clang 19 needs CUDA 12 or older
#include "check.h"

#pragma omp declare target
static int works(int id) { return id >= 0; }
#pragma omp end declare target

MAIN_ON_THREADS(4, works)
