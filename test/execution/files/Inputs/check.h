// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// CHECK(condition), for device code that has an `int line` to report through.
#pragma once

#include <omp.h>
#include <stdio.h>

#define CHECK(condition)                                                       \
  do {                                                                         \
    if (!(condition) && !line)                                                 \
      line = __LINE__;                                                         \
  } while (0)

#pragma omp declare target
static inline int same(const char *a, const char *b) {
  for (; *a && *a == *b; ++a)
    ++b;
  return *a == *b;
}
#pragma omp end declare target

static inline int report(int line) {
  if (line)
    fprintf(stderr, "the check on line %d failed\n", line);
  return line != 0;
}
