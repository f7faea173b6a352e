// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// libgomp would put all the tasks of an undeferred taskloop on the stack at
// once, with no check. Given a few at a time, each still has the same trips.
//
// RUN: %cc -O2 %s -o %t && %small-device %passes-on-device %t
// RUN: %fails %run --stack-size 8K -- %t 2>&1 | FileCheck %s
// CHECK: warpstack: stack overflow in kernel
// CHECK-NEXT: in function {{.*}}withRoomFor

#include "check.h"

#include <omp.h>
#include <string.h>

enum { Trips = 1500, Loops = 6 };

// Each task counts its own trips, in its copy of `count`.
#define LOOP(number, clauses, head, index)                                     \
  _Pragma(clauses) for head out[number][index] = ++count[0]

#pragma omp declare target
static NOINLINE int runLoops(short out[Loops][Trips], int length) {
  short count[length];
  count[0] = 0;
  LOOP(0, "omp taskloop if(0) firstprivate(count) num_tasks(Trips)",
       (int i = 0; i < Trips; i++), i);
  LOOP(1, "omp taskloop firstprivate(count) num_tasks(130)",
       (long i = Trips - 1; i > 2; i -= 3), i);
  LOOP(2, "omp taskloop firstprivate(count) grainsize(7) nogroup",
       (unsigned long i = length; i < length + 1000UL; i++), i);
  LOOP(3, "omp taskloop firstprivate(count) grainsize(strict: 9)",
       (unsigned long i = length + 999UL; i > length; i--), i);
  LOOP(4, "omp taskloop firstprivate(count) num_tasks(100)",
       (int i = length; i < 0; i++), i);
  int sum = 0, last = 0;
#pragma omp taskloop firstprivate(count) num_tasks(101) reduction(+ : sum)     \
    lastprivate(last)
  for (int i = 0; i < 300; i++)
    sum += last = out[5][i] = ++count[0];
#pragma omp taskwait
  return 1000 * sum + last;
}
#pragma omp end declare target

int main(int count, char **words) {
  static short host[Loops][Trips], device[Loops][Trips];
  int result = 0;
#pragma omp target map(device, result)
  result = runLoops(device, count + 49);
  EXPECT(result == runLoops(host, count + 49));
  EXPECT(memcmp(host, device, sizeof host) == 0);

  // The reduction makes libgomp free the record that holds this number.
  int threads = 0;
#pragma omp target map(device, threads)
  threads = runLoops(device, 50) ? omp_get_max_threads() : 0;
  EXPECT(threads >= 8);
  puts("ok");
}
