// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lanes go their own ways through library functions that have frames, though
// the libraries know one stack pointer for the warp.
//
// REQUIRES: nvptx
// RUN: %cc -O2 %s -lm -o %t && %passes-on-device %t

#include "check.h"

#include <math.h>

enum { Trips = 64 };

#pragma omp declare target
static NOINLINE double mix(int lane, double angle) {
  double sum = 0;
  for (int i = 0; i <= lane % 3; i++)
    sum += lane % 2 ? sin(angle + i) : tan(angle * (i + 1));
  return sum;
}

static int compare(const void *left, const void *right) {
  return *(const int *)left - *(const int *)right;
}

static NOINLINE int median(int seed) {
  int values[40], count = 9 + seed % 31;
  for (int i = 0; i < count; i++)
    values[i] = (seed + i) * 37 % 101;
  qsort(values, count, sizeof *values, compare);
  return values[count / 2];
}

static double angleOf(int i) { return i % 4 < 2 ? 1e22 * i : 0.1 * i; }
#pragma omp end declare target

int main(void) {
  double values[Trips];
  int medians[Trips];
#pragma omp target simd map(from : values)
  for (int i = 0; i < Trips; i++)
    values[i] = i % 5 ? mix(i, angleOf(i)) : cos(angleOf(i));
#pragma omp target simd map(from : medians)
  for (int i = 0; i < Trips; i++)
    medians[i] = i % 2 ? median(i) : -median(i + 7);
  for (int i = 0; i < Trips; i++) {
    double expected = i % 5 ? mix(i, angleOf(i)) : cos(angleOf(i));
    EXPECT(fabs(values[i] - expected) < 1e-9);
    EXPECT(medians[i] == (i % 2 ? median(i) : -median(i + 7)));
  }
  puts("ok");
}
