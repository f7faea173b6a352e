// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The host's compiler has given each of these the mode of an integer, or no
// size at all.
//
// RUN: %cc -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cc -O2 %s -o %t.O2 && %passes-on-device %t.O2

#include "check.h"

#define APART __attribute__((noipa))

#pragma omp declare target
typedef struct {
} Nothing;

APART Nothing relay(Nothing nothing) { return nothing; }

#define PAIR(Name, First, Second)                                              \
  typedef struct {                                                             \
    First first;                                                               \
    Second second;                                                             \
  } Name;                                                                      \
  APART Name next##Name(Nothing nothing, Name pair) {                          \
    register Name copy = pair;                                                 \
    return (Name){copy.first + 1, copy.second * 2};                            \
  }                                                                            \
  static int works##Name(int id) {                                             \
    Name pair = next##Name(relay((Nothing){}), (Name){id, id + 0.25});         \
    return pair.first == id + 1 && pair.second == 2 * id + 0.5;                \
  }

PAIR(Doubles, double, double)
PAIR(Mixed, long, double)
PAIR(Floats, float, float)
PAIR(Padded, double, float)

static int all(int id) {
  return worksDoubles(id) && worksMixed(id) && worksFloats(id) &&
         worksPadded(id);
}
#pragma omp end declare target

MAIN_ON_THREADS(4, all)
