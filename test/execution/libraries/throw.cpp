// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A throw stops the program with the exception's type and place.
//
// RUN: %cxx -O1 -w %s -o %t && %passes-on-device %t
// RUN: %fails %run -- %t 1 2>&1 | FileCheck %s --check-prefix=OWN
// RUN: %fails %run -- %t 2 2>&1 | FileCheck %s --check-prefix=LIBRARY
// LIBRARY: device code cannot throw, and met a throw of std::out_of_range

#include "check.h"

#include <array>
#include <stdexcept>

struct Refusal : std::runtime_error {
  Refusal() : std::runtime_error("no") {}
};

static NOINLINE int check(int mistake) {
  // OWN-DAG: device code cannot throw, and met a throw of Refusal
  // OWN-DAG: throw.cpp:[[#@LINE+2]]
  if (mistake == 1)
    throw Refusal();
  return std::array{7, 8}.at(mistake);
}

int main(int argc, char **argv) {
  int number = argc > 1 ? atoi(argv[1]) : 0;
#pragma omp target map(number)
  number = check(number);
  EXPECT(number == 7);
  puts("ok");
}
