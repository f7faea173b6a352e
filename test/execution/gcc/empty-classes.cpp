// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The standard library's tags and comparisons are empty classes, which are
// passed and returned by value unless they are inlined.
//
// RUN: %cxx -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cxx -O2 %s -o %t.O2 && %passes-on-device %t.O2

#include "check.h"

#include <algorithm>
#include <cstdarg>
#include <functional>

#define APART __attribute__((noipa))

#pragma omp declare target
struct Empty {};
typedef const Empty Tag;

APART Empty make(int *calls) {
  ++*calls;
  return {};
}
APART Tag relay(Empty, int *calls, int depth) {
  return depth ? relay(make(calls), calls, depth - 1) : make(calls);
}
APART int between(Empty, int value, Tag) { return value; }
APART int afterEmpty(int first, ...) {
  va_list list;
  va_start(list, first);
  va_arg(list, Empty);
  int second = va_arg(list, int);
  va_end(list);
  return first + second;
}
Empty (*pointer)(int *) = make;

static int sorts(int id) {
  int values[20];
  for (int i = 0; i < 20; i++)
    values[i] = (7 * i + id) % 20;
  std::sort(values, values + 20, std::greater<int>());
  std::reverse(values, values + 20);
  return std::find(values, values + 20, id) - values == id;
}

static int all(int id) {
  int calls = 0;
  make(&calls);
  Empty first = pointer(&calls);
  return between(first, id, relay(first, &calls, 2)) == id && calls == 5 &&
         afterEmpty(id, first, 100) == id + 100 && sorts(id);
}
#pragma omp end declare target

MAIN_ON_THREADS(4, all)
