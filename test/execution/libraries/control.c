// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// setjmp and longjmp, computed goto and va_arg, in threads that differ.
//
// RUN: %cc -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// RUN: env WARPSTACK_TEST_TINY_SEGMENTS=1 %passes-on-device %t

#include "check.h"

#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>

#pragma omp declare target
static NOINLINE __attribute__((noreturn)) void leave(jmp_buf *to, int value) {
  errno = EDOM;
  longjmp(*to, value);
}

static NOINLINE long dive(jmp_buf *to, int depth, volatile int *after) {
  char mine[depth + 40];
  fill(mine, 8, depth);
  if (depth == 0)
    leave(to, 0);
  return dive(to, depth - 1, after) + ++*after + holds(mine, 8, depth);
}

/// A jump for the outer buffer passes this function's own setjmp.
static NOINLINE int protect(void (*run)(jmp_buf *, int), jmp_buf *outer,
                            int id) {
  jmp_buf inner;
  int value = setjmp(inner);
  if (value == 0)
    run(id % 2 ? outer : &inner, 10 + id);
  return value;
}

static NOINLINE int jumps(int id) {
  jmp_buf place;
  volatile int trips = 0, after = 0;
  char mine[id + 8];
  fill(mine, 8, id);
  int value = setjmp(place);
  if (++trips < 4)
    dive(&place, 5 * id, &after);
  if (value != 1 || errno != EDOM || after != 0 || !holds(mine, 8, id))
    return 0;

  void (*volatile run)(jmp_buf *, int) = leave;
  value = setjmp(place);
  return value ? id % 2 && value == 10 + id
               : protect(run, &place, id) == 10 + id && id % 2 == 0;
}

struct Item {
  jmp_buf *place;
  int *calls;
};

static int compare(const void *left, const void *right) {
  const struct Item *item = left ? left : right;
  ++*item->calls;
  longjmp(*item->place, 1);
}

static NOINLINE int leavesLibrary(void) {
  jmp_buf place;
  int calls[1] = {0};
  struct Item items[] = {{&place, calls}, {&place, calls}, {&place, calls}};
  if (setjmp(place))
    return *(volatile int *)calls == 1;
  qsort(items, 3, sizeof *items, compare);
  return 0;
}

static NOINLINE int interpret(const char *code, int value) {
  static const void *const labels[] = {&&end, &&add, &&twice};
  static const int distances[] = {0, &&negate - &&end};
  goto *labels[*code++];
add:
  value += *code++;
  goto *labels[*code++];
twice:
  value *= 2;
  goto *(&&end + distances[value > 20]);
negate:
  value = -value;
end:
  return value;
}

struct Pair {
  char small;
  double large;
};

static NOINLINE double sum(int count, ...) {
  va_list list, copy;
  va_start(list, count);
  double total = 0;
  while (count--) {
    total += va_arg(list, int);
    total += va_arg(list, double);
    total += va_arg(list, struct Pair).large;
    va_copy(copy, list);
    total += *va_arg(list, long *) + *va_arg(copy, long *);
    va_end(copy);
  }
  va_end(list);
  return total;
}

static int works(int id) {
  char code[] = {1, id, 1, 4, 2};
  long one = 1;
  struct Pair pair = {1, 0.25};
  int twice = 2 * (id + 7);
  return jumps(id) && leavesLibrary() &&
         interpret(code, 3) == (twice > 20 ? -twice : twice) &&
         sum(2, id, 0.5, pair, &one, 3, 8.0, pair, &one) == id + 16;
}
#pragma omp end declare target

MAIN_ON_THREADS(6, works)
