// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each of 32 threads takes an array of BYTES, or of argv[1] bytes.
#include "check.h"

#pragma omp declare target
NOINLINE int work(int id, long bytes) {
  char array[bytes];
  fill(array, 64, id);
  return holds(array, 64, id);
}
#pragma omp end declare target

int main(int argc, char **argv) {
  long bytes = argc > 1 ? atol(argv[1]) : BYTES;
  int good = 0;
#pragma omp target data map(good)
  {
    if (getenv("SAY_LOADED"))
      fputs("loaded\n", stderr);
#pragma omp target teams distribute parallel for num_teams(2)                  \
    reduction(+ : good)
    for (int i = 0; i < 32; i++)
      good += work(i, bytes);
  }
  EXPECT(good == 32);
  puts("ok");
}
