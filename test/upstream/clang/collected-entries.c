// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// lld collects unused sections.
//
// RUN: %cc -O1 -fuse-ld=lld -Wl,--gc-sections %s -o %t && %passes-on-device %t
// FAULT: --gc-sections|undefined.*__start_

#include "check.h"

#pragma omp declare target
static int works(int id) { return id >= 0; }
#pragma omp end declare target

MAIN_ON_THREADS(4, works)
