// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A callee overwrites a structure that it got by value, without reading it.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t

#include "check.h"

#pragma omp declare target
typedef struct {
  long member;
} Box;

static NOINLINE long overwrite(long number, Box box) {
  box.member = 7;
  return number + box.member;
}
static long (*volatile pointer)(long, Box) = overwrite;

static int work(int id) {
  return overwrite(id, (Box){id}) + pointer(id, (Box){id}) == 2 * id + 14;
}
#pragma omp end declare target

MAIN_ON_THREADS(4, work)
