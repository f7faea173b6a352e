// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Only the host's hard limit bounds the open files, and a null stream stops the
// program.
//
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: %cc -O2 %s -o %t
// RUN: (ulimit -Sn 256 && %passes-on-device %t)
// RUN: %fails env WARPSTACK_FS_OPEN_MAX=8 %run -- %t 2>&1 | FileCheck %s
// CHECK: warpstack: {{.*}} fscanf was given a null stream; errno says: Too many open files

#include "check.h"

enum { Files = 1100, Unread = 1000 };

int main(void) {
  FILE *data = fopen("data", "w");
  EXPECT(fputs("17", data) >= 0 && fclose(data) == 0);
  int sum = 0;
#pragma omp target map(sum)
  for (int count = 0; count < Files; count++) {
    FILE *file = fopen("data", "r");
    int number = 0;
    if ((!file || count >= Unread) && fscanf(file, "%d", &number) == 1)
      sum += number;
  }
  EXPECT(sum == 17 * (Files - Unread));
  puts("ok");
}
