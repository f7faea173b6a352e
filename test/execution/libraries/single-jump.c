// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The optimizer has found that a function never returns, and it jumps.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t

#include "check.h"

#include <setjmp.h>

static NOINLINE void giveUp(jmp_buf *place) { longjmp(*place, 7); }

static int lands(int id) {
  jmp_buf place;
  if (setjmp(place))
    return id >= 0;
  giveUp(&place);
  return 0;
}

MAIN_ON_THREADS(2, lands)
