// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An abstract class's table refers to __cxa_pure_virtual.
//
// RUN: %cxx -O0 %s -o %t && %passes-on-device %t

#include "check.h"

#pragma omp declare target
struct Shape {
  virtual int area() const = 0;
};

struct Square : Shape {
  explicit Square(int side) : side(side) {}
  int area() const override { return side * side; }
  int side;
};

static NOINLINE int areaOf(const Shape &shape) { return shape.area(); }
static int hasItsArea(int side) { return areaOf(Square(side)) == side * side; }
#pragma omp end declare target

MAIN_ON_THREADS(8, hasItsArea)
