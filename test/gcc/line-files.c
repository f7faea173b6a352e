// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Both functions of a cycle get both bodies, and PTX lets a file be declared
// only once. This one is first named between two pieces of inline assembly.
//
// RUN: %ptx %t %cc -O1 -g %s > %t.ptx
// RUN: grep -c 'the second piece' %t.ptx | grep -x 2
// RUN: grep -c '\.file.*other\.h' %t.ptx | grep -x 1

#pragma omp declare target
int odd(int depth);
__attribute__((noipa)) int even(int depth) {
  return depth ? odd(depth - 1) / depth : 1;
}

__attribute__((noipa)) int odd(int depth) {
  asm volatile("// the first piece");
#line 1 "other.h"
  asm volatile("// the second piece");
  return depth ? even(depth - 1) / depth : 0;
}
#pragma omp end declare target

int main(int argc, char **argv) {
#pragma omp target map(argc)
  argc = even(argc);
  return argc;
}
