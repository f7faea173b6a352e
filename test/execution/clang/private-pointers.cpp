// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Moved locals reach code that, on AMDGCN, takes pointers to private memory.
//
// RUN: %cxx -O0 -g %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cxx -O1 %s -o %t.O1 && %passes-on-device %t.O1
// RUN: %cxx -O3 -g %s -o %t.O3 && %passes-on-device %t.O3

#include "check.h"

#include <math.h>
#include <stdarg.h>

#pragma omp declare target
struct Large {
  int values[400];
};
NOINLINE Large shifted(Large large, int by) {
  for (int &value : large.values)
    value += by;
  return large;
}
Large (*volatile pointer)(Large, int) = shifted;

NOINLINE long structures(int id) {
  Large large = {{id}}, several[id % 2 + 1];
  several[id % 2] = shifted(large, 2);
  large = pointer(shifted(several[id % 2], 3), id);
  return large.values[0] * 100 + large.values[399];
}

// Its address escapes, so Clang makes the result a team's variable.
NOINLINE int first(const int *values) { return *values; }
NOINLINE long globalized(int id) {
  Large result = pointer({{id}}, 7);
  struct {
    int before;
    Large inner;
  } nested = {id, pointer(result, 1)};
  return first(result.values) * 100 + first(nested.inner.values + 399);
}

// It must be where its constructor saw it.
struct Anchored {
  explicit Anchored(int depth) : depth(depth) {}
  Anchored(const Anchored &other) : depth(other.depth - 1) {}
  Anchored *self = this;
  int depth;
};
NOINLINE long anchors(Anchored anchored) {
  long below = anchored.depth > 0 ? anchors(anchored) : 0;
#ifdef __NVPTX__
  anchored.self = &anchored; // Clang copies it bit by bit there.
#endif
  return below * 2 % 1009 + (anchored.self == &anchored);
}

// The math library returns the exponent through a private pointer.
NOINLINE long exponents(int depth) {
  int exponent;
  frexp(depth, &exponent);
  return depth ? exponents(depth - 1) * 3 % 1009 + exponent : 0;
}

// One pointer leads to a local that moves, or to one that stays.
NOINLINE long either(int id) {
  int moves[600], stays[4] = {1, 2, 3, 4};
  for (int i = 0; i < 600; i++)
    moves[i] = i * id;
  long sum = 0;
  for (int *next = id % 2 ? moves : stays, *end = next + id % 4; next != end;)
    sum += *next++;
  return sum + moves[id] + stays[id % 4];
}

#ifdef __NVPTX__
// Clang has no va_arg there.
NOINLINE long variadic(int count, long first) {
#else
NOINLINE long variadic(int count, ...) {
  va_list list;
  va_start(list, count);
  long first = va_arg(list, long);
  va_end(list);
#endif
  return count ? variadic(count - 1, first + 1) * 2 + first : 0;
}

long everything(int id) {
  return structures(id) + globalized(id) + anchors(Anchored(200 + id)) +
         exponents(300 + id) + either(id) + variadic(id % 3, 5L);
}
#pragma omp end declare target

int main() {
  long results[8];
#pragma omp target teams distribute parallel for map(from : results)
  for (int i = 0; i < 8; i++)
    results[i] = everything(i);
  for (int i = 0; i < 8; i++)
    EXPECT(results[i] == everything(i));
  puts("ok");
}
