// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Cycles through pointers get the depth that direct ones do.
//
// RUN: %cc -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// RUN: %expect-stats %t.json 'hardware_stack_peak < 20000'
// RUN: env WARPSTACK_TEST_TINY_SEGMENTS=1 %run -- %t 100 | grep -x ok

#include "check.h"

#pragma omp declare target
typedef long Step(void *self, int depth, const long *above);

static long descend(void *self, int depth, const long *above) {
  long mine[4] = {above[0] + 1, depth};
  if (depth == 0)
    return mine[0];
  long below = (*(Step *volatile *)self)(self, depth - 1, mine);
  return below + mine[1];
}

// An interpreter: many handlers, each of which calls through the table.
typedef struct Table Table;
typedef unsigned Handler(const Table *, int depth);
struct Table {
  Handler *volatile handlers[7];
};
#define NEXT(depth) table->handlers[(depth) % 7](table, depth)
#define HANDLER(n)                                                             \
  static unsigned handle##n(const Table *table, int depth) {                   \
    return depth < 2 ? depth + n : NEXT(depth - 1) * (2 * n + 3) + NEXT(1);    \
  }
HANDLER(0)
HANDLER(1)
HANDLER(2)
HANDLER(3)
HANDLER(4)
HANDLER(5)

/// Has the type of those, and is no part of their cycle.
static unsigned leaf(const Table *table, int depth) {
  return depth + (table != 0);
}

static unsigned interpret(int depth, int endsEarly) {
  Table all = {{handle0, handle1, handle2, handle3, handle4, handle5,
                endsEarly ? leaf : handle2}};
  const Table *table = &all;
  return NEXT(depth);
}
#pragma omp end declare target

int main(int argc, char **argv) {
  int depth = argc > 1 ? atoi(argv[1]) : 10000, steps = depth / 10;
  long sums[8];
  unsigned values[8];
#pragma omp target teams distribute parallel for map(from : sums, values)      \
    num_teams(1) thread_limit(8)
  for (int i = 0; i < 8; i++) {
    Step *volatile first = descend;
    sums[i] = first((void *)&first, depth, &(long){i});
    values[i] = interpret(steps + i, i == 3);
  }
  for (int i = 0; i < 8; i++) {
    EXPECT(sums[i] == i + depth + 1 + (long)depth * (depth + 1) / 2);
    EXPECT(values[i] == interpret(steps + i, i == 3));
  }
  puts("ok");
}
