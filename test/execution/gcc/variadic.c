// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The program's own variadic functions, whose va_list is the host's type.
//
// RUN: %cc -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cc -O2 %s -o %t.O2 && %passes-on-device %t.O2
// With GCC's entry, vsnprintf stays newlib's. On nvptx that needs our strlen.
// RUN: %stock-cc -O2 %s -o %t.alone %with-plugin \
// RUN:   %if nvptx %{ %with-archive %} \
// RUN:   -foffload-options=-fplugin-arg-warpstack-abi=1
// RUN: env GCN_STACK_SIZE=131072 %passes-on-device %t.alone
// RUN: not grep -a gpu_vsnprintf %t.alone

#include "check.h"

#include <stdarg.h>

#pragma omp declare target
typedef struct {
  long parts[3];
} Triple;

static NOINLINE double take(const char *kinds, va_list list) {
  double sum = 0;
  for (; *kinds; kinds++)
    sum = 2 * sum + (*kinds == 'i'   ? va_arg(list, int)
                     : *kinds == 'l' ? va_arg(list, long)
                     : *kinds == 'd' ? va_arg(list, double)
                     : *kinds == 'p' ? *va_arg(list, int *)
                                     : va_arg(list, Triple).parts[2]);
  return sum;
}

static NOINLINE double twice(const char *kinds, ...) {
  va_list list, copy;
  va_start(list, kinds);
  va_copy(copy, list);
  double sum = take(kinds, list) + take(kinds, copy);
  va_end(copy);
  va_end(list);
  return sum;
}

// The named arguments do not all fit in registers.
static NOINLINE long late(long a, long b, long c, long d, int count, ...) {
  va_list list;
  va_start(list, count);
  long sum = a + b + c + d;
  while (count--)
    sum += va_arg(list, int);
  va_end(list);
  return sum;
}

static NOINLINE int format(char *text, const char *pattern, ...) {
  va_list list;
  va_start(list, pattern);
  int length = vsnprintf(text, 32, pattern, list);
  va_end(list);
  return length;
}

static int all(int id) {
  char text[32];
  Triple triple = {{1, 2, id}};
  return twice("ildpt", 1, 2L, 0.5, &id, triple) == 2 * (34 + 3 * id) &&
         late(1, 2, 3, 4, 3, id, 10, 20) == 40 + id &&
         format(text, "%d %lx", 10 + id, 0xabcdeL) == 8 &&
         text[1] == '0' + id && text[7] == 'e';
}
#pragma omp end declare target

MAIN_ON_THREADS(4, all)
