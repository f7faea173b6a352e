// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The address of a local that the optimizer moves to group memory is not null.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: FAIL line

#include "check.h"

#pragma omp declare target
int *escaped;

static NOINLINE int compareWithNull(int value) {
  // Known to be null only once the local has moved.
  int *nothing = &value;
  for (int i = 0; i < 3; i++)
    if (i == 2)
      nothing = 0;
  escaped = &value;
  int isNull = nothing == escaped;
  fill((char *)escaped, sizeof value, 0);
  return isNull;
}
#pragma omp end declare target

int main(int argc, char **argv) {
  int isNull = -1;
#pragma omp target map(isNull)
  isNull = compareWithNull(argc);
  EXPECT(isNull == 0);
  puts("ok");
}
