// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A region sends work back to the host, with data that is on its soft stack. So
// does a library's region.
//
// REQUIRES: gcc-13+
// RUN: %cc -O2 -DLIBRARY -fPIC -shared %s -o %t.so
// RUN: %cc -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: { env EXITS=1 %run -- %t.O0 || echo $?; } | grep -x 7
// RUN: %cc -O2 -DLINKED %s %t.so -o %t && %passes-on-device %t

#pragma omp requires reverse_offload

#include "check.h"

#include <omp.h>
#include <unistd.h>

static NOINLINE int onlyOnHost(int zero) {
  if (getenv("EXITS"))
    exit(7);
  return getpid() != zero;
}

static int sumOfSquares(int count) {
  int sum = 0;
#pragma omp target map(sum)
  {
    int values[count];
    for (int i = 0; i < count; i++)
      values[i] = i;
    for (int round = 0; round < 2; round++) {
#pragma omp target device(ancestor : 1) map(values[ : count])
      for (int i = 0; i < count; i++)
        values[i] *= (round ? i : 1) * onlyOnHost(0);
    }
    for (int i = 0; i < count; i++)
      sum += omp_is_initial_device() ? 0 : values[i];
  }
  return sum;
}

#ifdef LIBRARY
int inLibrary(int count) { return sumOfSquares(count); }
#else
int inLibrary(int count);

int main(void) {
#pragma omp parallel for num_threads(3)
  for (int count = 10; count < 13; count++)
    EXPECT(sumOfSquares(count) == (count - 1) * count * (2 * count - 1) / 6);
#ifdef LINKED
  EXPECT(inLibrary(4) == 14);
#endif
  puts("ok");
}
#endif
