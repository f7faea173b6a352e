// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// usage: large-arrays TEAMS EVERY BYTES [LAUNCHES]
// One thread in EVERY has an array of BYTES, and the others have 100.
//
// RUN: %cc -O2 %s -o %t
//
// Eight threads of 13,824 use 6 MiB.
// RUN: %run --stats %t.json -- %t 1728 1728 6291456 | grep -x ok
// RUN: %expect-stats %t.json 'launches == 1' \
// RUN:   '6 << 20 < stack_bytes_peak <= 512 << 20'
//
// Any thread may use 64 MiB, and more if the setting says so.
// RUN: export GPUSIM_MULTIPROCESSORS=1
// RUN: %run -- %t 1 8 67000000 | grep -x ok
// RUN: %fails %run -- %t 1 8 68000000 2>&1 | FileCheck %s --check-prefix=MOST
// MOST: needed, 67108864 available
// MOST-NEXT: WARPSTACK_STACK_SIZE=128M
// RUN: %run --stack-size 128M -- %t 1 8 68000000 | grep -x ok
//
// Segments go back: these add up to 600 MB, and then twice more.
// RUN: %run --memory-limit 400M -- %t 400 32 6000000 3 | grep -x ok
//
// RUN: %fails %run --memory-limit 16M -- %t 1 8 20000000 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LIMIT
// LIMIT: warpstack: stack overflow in kernel
// LIMIT-NEXT: in function use
// LIMIT-NEXT: at least 200{{[0-9]+}} bytes needed
// LIMIT-NEXT: reached the memory limit of 16777216 bytes. Raise WARPSTACK_MEMORY_LIMIT
//
// With the setting, fewer teams run at once, and all can have that much.
// RUN: %run --memory-limit 400M --stack-size 6M -- %t 64 1 6000000 | grep -x ok
//
// RUN: %run --profile -- %t 1 8 30000000 2>&1 | FileCheck %s --check-prefix=PROFILE
// PROFILE: {{^ +30[0-9][0-9][0-9][0-9][0-9][0-9] +1 }}

#include "check.h"

enum { Threads = 8 };

#pragma omp declare target
static NOINLINE int use(long bytes, int seed) {
  char array[bytes];
  fill(array, 50, seed);
  fill(array + bytes - 50, 50, seed + 1);
  return holds(array, 50, seed) && holds(array + bytes - 50, 50, seed + 1);
}
#pragma omp end declare target

int main(int argc, char **argv) {
  EXPECT(argc > 3);
  int teams = atoi(argv[1]), every = atoi(argv[2]);
  long bytes = atol(argv[3]);
  for (int left = argc > 4 ? atoi(argv[4]) : 1; left > 0; left--) {
    int bad = 0;
#pragma omp target teams distribute parallel for num_teams(teams)              \
    thread_limit(Threads) map(bad)
    for (int i = 0; i < teams * Threads; i++)
      if (!use(i % every == every / 2 ? bytes : 100, i))
        bad = 1;
    EXPECT(!bad);
  }
  puts("ok");
}
