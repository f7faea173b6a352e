// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The standard containers work, and what would throw ends the kernel.
//
// RUN: %cxx -O2 %s -o %t && %passes-on-device %t
// RUN: %fails %run -- %t beyond > %t.out && not grep ok %t.out
// RUN: %cxx -O0 -D_GLIBCXX_ASSERTIONS %s -o %t && %passes-on-device %t

#include "check.h"

#include <algorithm>
#include <memory>
#include <vector>

#pragma omp declare target
static int sortedAt(int count, int index) {
  std::vector<int> numbers;
  for (int i = count; i > 0; i--)
    numbers.push_back(i);
  std::sort(numbers.begin(), numbers.end());
  return *std::make_unique<int>(numbers.at(index));
}
#pragma omp end declare target

int main(int argc, char **) {
  int greatest[4];
#pragma omp target parallel for map(from : greatest)
  for (int i = 0; i < 4; i++)
    greatest[i] = sortedAt(20 + i, 18 + i + argc);
  for (int i = 0; i < 4; i++)
    EXPECT(argc > 1 || greatest[i] == 20 + i);
  puts("ok");
}
