// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The host compiler makes aliases of constructors and destructors, and paths
// for exceptions. PTX has neither.
//
// RUN: %cxx -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cxx -O2 %s -o %t.O2 && %passes-on-device %t.O2
// RUN: not %run --stack-size 1K -- %t.O2 2>&1 | FileCheck %s
// CHECK: in function Buffer::Buffer(int, int*)

#include "check.h"

#pragma omp declare target
struct Buffer {
  NOINLINE Buffer(int seed, int *good);
  NOINLINE ~Buffer();

  int seed;
  int *good;
  char bytes[40];
};

Buffer::Buffer(int seed, int *good) : seed(seed), good(good) {
  char scratch[seed * 100];
  fill(scratch, sizeof scratch, seed);
  fill(bytes, sizeof bytes, scratch[0]);
}

Buffer::~Buffer() { *good += holds(bytes, sizeof bytes, seed); }

template <typename Base>
struct Derived : Base {
  NOINLINE Derived(int depth, int *good) : Base(depth, good) {
    if (depth > 1)
      Derived(depth - 1, good);
  }
};

extern "C" int original(int value) { return value + 1; }
extern "C" int nickname(int) __attribute__((alias("original")));
#pragma omp end declare target

int main() {
  int good = 0;
#pragma omp target map(good)
  {
    Buffer plain(20, &good);
    Derived<Buffer> nested(12, &good);
    int (*volatile pointer)(int) = nickname;
    good = pointer(good);
  }
  EXPECT(good == 14);
  puts("ok");
}
