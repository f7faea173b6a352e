// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each way to schedule a loop runs each trip once, whatever the size of the
// team.
//
// RUN: %cc -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cc -O2 %s -o %t.O2 && %passes-on-device %t.O2
// RUN: %if clang && nvptx %{ %cc -O2 -fno-offload-lto %s -o %t && \
// RUN:   %passes-on-device %t %}

#include "check.h"

#define TRIPS 150
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define LOOP(Index, ...)                                                       \
PRAGMA(omp for __VA_ARGS__)                                                    \
  for (Index i = 0; i < count; i++) {                                          \
    PRAGMA(omp atomic) runs[i]++;                                              \
  }

enum { Loops = 9 };

#pragma omp declare target
static NOINLINE void work(int *runs, int count, int *order, int *last) {
  LOOP(int, schedule(dynamic) nowait)
  LOOP(unsigned, schedule(dynamic, 7) nowait)
  LOOP(long, schedule(guided) nowait)
  LOOP(unsigned long, schedule(monotonic : dynamic, 1000))
  LOOP(int, schedule(runtime))
  LOOP(int, schedule(auto))
  LOOP(int, schedule(nonmonotonic : guided, 2))
#pragma omp for ordered schedule(dynamic, 2)
  for (int i = 0; i < count; i++) {
#pragma omp ordered
    {
      runs[i]++;
      *order = *order == i ? i + 1 : -1;
    }
  }
#pragma omp for schedule(dynamic, 4)
  for (int i = 2 * count; i > 0; i -= 2) {
#pragma omp atomic
    runs[i / 2 - 1]++;
    if (i == 2)
      *last = 1;
  }
}
#pragma omp end declare target

static void check(int threads, int count) {
  int runs[TRIPS] = {0}, order = 0, last = 0;
#pragma omp target parallel num_threads(threads) map(runs, order, last)
  work(runs, count, &order, &last);
  for (int i = 0; i < TRIPS; i++)
    EXPECT(runs[i] == (i < count ? Loops : 0));
  EXPECT(order == count && last == (count > 0));
}

int main(int argc, char **argv) {
  check(1, TRIPS), check(5, TRIPS), check(128, TRIPS), check(70, 1),
      check(70, 0);

  // The team's first thread alone, and then a team that shares its array.
  int runs[TRIPS] = {0}, order = 0, last = 0, sum = 0;
#pragma omp target teams num_teams(1) map(runs, order, last, sum)
  {
    int shared[argc + 2], total = 0;
    shared[0] = 1;
#pragma omp parallel num_threads(1)
    work(runs, TRIPS, &order, &last);
#pragma omp parallel for schedule(dynamic) num_threads(6) reduction(+ : total)
    for (int i = 0; i < TRIPS; i++)
      total += runs[i] * shared[0];
    sum = total;
  }
  EXPECT(sum == Loops * TRIPS);

  sum = 0;
#pragma omp target teams distribute parallel for schedule(dynamic, 10)         \
    num_teams(3) reduction(+ : sum)
  for (int i = 0; i < 1000; i++)
    sum += i;
  EXPECT(sum == 499500);
  puts("ok");
}
