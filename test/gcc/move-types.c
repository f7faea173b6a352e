// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// GCC reads the first member of each result as an integer, into a register for
// floats. NVIDIA's assembler refuses that.
//
// REQUIRES: has-move-types
// RUN: %ptx %t %cc -O2 %s | FileCheck %s
// RUN: %ptx %t.acc %cc -fno-openmp -fopenacc -O2 %s | FileCheck %s
// CHECK: ld.b32

typedef struct {
  float x, y;
} Point;

#pragma omp declare target
#pragma acc routine seq
__attribute__((noipa)) Point same(Point point) { return point; }
#pragma omp end declare target

int main(int count, char **words) {
  int good = 0;
#pragma omp target map(good)
#pragma acc serial copy(good)
  {
    Point point = same((Point){count, count});
    good = point.x == count + 1 && point.y == 2;
  }
  return good;
}
