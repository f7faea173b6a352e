// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A tree that is built and destroyed by recursion, on the device's heap.
//
// RUN: %cxx -O2 %s -o %t && %passes-on-device %t
// RUN: %cxx -O0 %s -o %t && %passes-on-device %t

#include "check.h"

#pragma omp declare target
struct Node {
  Node(int depth, int &living)
      : living(living), bytes(new char[depth + 1]), depth(depth) {
    ++living;
    fill(bytes, depth + 1, depth);
    if (depth) {
      left = new Node(depth - 1, living);
      right = new Node(depth - 1, living);
    }
  }
  ~Node() {
    living -= holds(bytes, depth + 1, depth);
    delete[] bytes;
    delete left;
    delete right;
  }

  int &living;
  char *bytes;
  int depth;
  Node *left = nullptr, *right = nullptr;
};

struct Forest {
  ~Forest() { delete root; }
  Node *root = nullptr;
};

static int buildsAndDestroys(int id) {
  int living = 0, depth = id % 3;
  auto *forests = new Forest[id + 1];
  forests[id].root = new Node(depth, living);
  int built = living;
  delete[] forests;
  return built == (2 << depth) - 1 && living == 0;
}
#pragma omp end declare target

MAIN_ON_THREADS(6, buildsAndDestroys)
