// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A virtual call through an object's second base.
//
// RUN: %cxx -O0 %s -o %t && %passes-on-device %t
// FAULT: _ZThn|non-virtual thunk

#include "check.h"

struct First {
  virtual int one() { return 1; }
};
struct Second {
  virtual int get() { return 2; }
};
struct Both : First, Second {
  int get() override { return value; }
  int value = 0;
};

static int callsThroughSecond(int id) {
  Both both;
  both.value = 10 + id;
  Second *second = &both;
  return second->get() == 10 + id;
}

MAIN_ON_THREADS(2, callsThroughSecond)
