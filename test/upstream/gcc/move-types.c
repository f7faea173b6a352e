// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Structures with floating-point members have the mode of an integer.
//
// RUN: %cc -O0 %s -o %t && %passes-on-device %t
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: gpusim

#include "check.h"

#pragma omp declare target
typedef struct {
  double first;
  float second;
} Padded;
typedef struct {
  float first, second;
} Floats;

__attribute__((noipa)) Floats narrow(Padded pair) {
  register Padded copy = pair;
  return (Floats){copy.first + 1, copy.second * 2};
}

__attribute__((noipa)) Padded widen(Floats pair) {
  register Floats copy = pair;
  return (Padded){copy.first, copy.second};
}

static int works(int id) {
  Padded pair = widen(narrow((Padded){id, id + 0.25}));
  return pair.first == id + 1 && pair.second == 2 * id + 0.5;
}
#pragma omp end declare target

MAIN_ON_THREADS(4, works)
