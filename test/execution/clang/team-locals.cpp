// Locals that a team shares: too large for shared memory, over-aligned, of
// variable length, in templates and in lambdas.
//
// RUN: %cxx -O0 -g %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cxx -O2 -g %s -o %t.O2 && %passes-on-device %t.O2
// RUN: %expect-stats %t.O2.json 'device_mallocs == 0'

#include "check.h"

#include <omp.h>
#include <stdint.h>

#pragma omp declare target
template <typename T>
NOINLINE T sumOfSquares(int count) {
  T squares[count];
#pragma omp parallel for num_threads(5)
  for (int i = 0; i < count; i++)
    squares[i] = i * i;
  auto copyAndSum = [&] {
    T copy[count], sum = 0;
    for (int i = 0; i < count; i++)
      copy[i] = squares[i];
    for (int i = 0; i < count; i++)
      sum += copy[count - 1 - i];
    return sum;
  };
  return copyAndSum();
}
#pragma omp end declare target

int main() {
  int good = 0, threads = 0;
#pragma omp target map(from : good) map(tofrom : threads)
  {
    int large[20000];
    alignas(256) int aligned[4];
#pragma omp parallel num_threads(7) reduction(+ : threads)
    {
      int me = omp_get_thread_num();
      large[me * 3000] = me;
#pragma omp barrier
      aligned[me % 4] = 1;
      threads += large[(me + 1) % 7 * 3000] == (me + 1) % 7;
    }
    volatile uintptr_t address = (uintptr_t)aligned;
    good = address % 256 == 0 && sumOfSquares<long>(10) == 285 &&
           sumOfSquares<double>(100) == 328350;
  }
  EXPECT(good);
  EXPECT(threads == 7);
  puts("ok");
}
