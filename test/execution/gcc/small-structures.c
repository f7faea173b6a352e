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

// Neither the argument nor its copy need be aligned as the integer is.
#define NARROW(Name, Member, count)                                            \
  typedef struct {                                                             \
    Member members[count];                                                     \
  } Name;                                                                      \
  APART Name bump##Name(Member step, Name value, Member index) {               \
    value.members[index] += step;                                              \
    fill((char *)&step, 1, 0);                                                 \
    return value;                                                              \
  }                                                                            \
  static int works##Name(int id) {                                             \
    struct {                                                                   \
      long aligned;                                                            \
      Member offset;                                                           \
      Name value;                                                              \
    } outer = {0, 0, {{id, 5}}};                                               \
    outer.value = bump##Name(2, outer.value, 1);                               \
    return outer.value.members[0] == id && outer.value.members[1] == 7;        \
  }

NARROW(FourInts, int, 4)
NARROW(TwoInts, int, 2)
NARROW(EightShorts, short, 8)
NARROW(FourChars, char, 4)

static int all(int id) {
  if (!worksFourInts(id) || !worksTwoInts(id) || !worksEightShorts(id) ||
      !worksFourChars(id))
    return 0;
  return worksDoubles(id) && worksMixed(id) && worksFloats(id) &&
         worksPadded(id);
}
#pragma omp end declare target

MAIN_ON_THREADS(4, all)
