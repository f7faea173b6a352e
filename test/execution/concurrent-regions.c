// Regions from several host threads and from `nowait` never share a stack, also
// when memory allows only one of them at a time.
//
// RUN: %cc -O2 %s -o %t
// RUN: %passes-on-device --stack-size 4K %t
// RUN: %passes-on-device --stack-size 4K --memory-limit 1200K %t
// RUN: %expect-stats %t.json 'stack_bytes_peak <= 1200 << 10'

#include "check.h"

enum { Regions = 12, Threads = 128 };
static int good[2 * Regions][Threads];

#pragma omp declare target
static NOINLINE int work(int seed) {
  char array[400 + seed % 64];
  fill(array, sizeof array, seed);
  return holds(array, sizeof array, seed);
}
#pragma omp end declare target

int main(void) {
#pragma omp parallel for num_threads(4)
  for (int region = 0; region < Regions; region++) {
    int *row = good[region];
#pragma omp target teams distribute parallel for map(from : row[ : Threads])
    for (int i = 0; i < Threads; i++)
      row[i] = work(region + i);
  }

  for (int region = Regions; region < 2 * Regions; region++) {
    int *row = good[region];
#pragma omp target teams distribute parallel for nowait map(                   \
        from : row[ : Threads])
    for (int i = 0; i < Threads; i++)
      row[i] = work(region + i);
  }
#pragma omp taskwait

  for (int region = 0; region < 2 * Regions; region++)
    for (int i = 0; i < Threads; i++)
      EXPECT(good[region][i]);
  puts("ok");
}
