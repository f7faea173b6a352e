// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Freed memory is used again, a spent heap gives null and is mentioned if the
// program then faults, and a second free is reported.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device --memory-limit 64M %t
// RUN: %fails %run --memory-limit 64M -- %t 1 2>&1 | FileCheck %s --check-prefix=SPENT
// RUN: %fails %run -- %t 2 2>&1 | FileCheck %s --check-prefix=TWICE
// SPENT: warpstack: the device's heap has had no memory {{.*}} WARPSTACK_MEMORY_LIMIT
// TWICE: warpstack: kernel {{.*}} cannot free or resize the memory at 0x{{.*}} has been freed

#include "check.h"

int main(int argc, char **argv) {
  int mistake = argc > 1 ? atoi(argv[1]) : 0, blocks = 0, again = 0;
#pragma omp target map(blocks, again)
  {
    char *volatile all[100];
    while (blocks < 99 && (all[blocks] = malloc(1 << 20)))
      all[blocks++][0] = 1;
    if (mistake == 1)
      all[blocks][0] = 1;
    for (int i = 0; i < blocks; i++)
      free(all[i]);
    if (mistake == 2)
      free(all[0]);
    for (; again < 200 && (all[0] = malloc(1 << 20)); again++)
      free(all[0]);
  }
  EXPECT(blocks > 30 && blocks < 64 && again == 200);
  puts("ok");
}
