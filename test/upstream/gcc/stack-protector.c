// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Distributions build with -fstack-protector-strong.
//
// RUN: %cc -O2 -fstack-protector-strong %s -o %t -save-temps=obj
// RUN: %passes-on-device %t
// Later libraries for amdgcn link it, though a canary is on the wrong side
// there.
// RUN: %if amdgcn %{ not grep __stack_chk %t.xamdgcn-amdhsa.mkoffload.2.s %}
// FAULT: __stack_chk|internal compiler error

#include "check.h"

#pragma omp declare target
static NOINLINE int works(int id) {
  char array[40];
  fill(array, sizeof array, id);
  return holds(array, sizeof array, id);
}
#pragma omp end declare target

MAIN_ON_THREADS(4, works)
