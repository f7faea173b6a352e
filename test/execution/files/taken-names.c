// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A program may use the file library's names for things of its own.
//
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: %cc -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cc -O2 %s -o %t.O2 && %passes-on-device %t.O2

#include "check.h"

#include <fcntl.h>
#include <unistd.h>

#pragma omp declare target
int gpu_close = 4;
NOINLINE int gpu_read(const int *from) { return *from + gpu_close; }
static NOINLINE void gpu_write(int *to, int value) { *to = value; }
#pragma omp end declare target

int main(void) {
  int value = 0, result = 0;
  gpu_close = 5;
#pragma omp target update to(gpu_close)
#pragma omp target map(value, result)
  {
    int file = open("a", O_RDWR | O_CREAT, 0600);
    gpu_write(&value, 30);
    result = write(file, &value, sizeof value);
    gpu_write(&value, 0);
    lseek(file, 0, SEEK_SET);
    result += read(file, &value, sizeof value);
    result += close(file) + gpu_read(&value);
  }
  EXPECT(value == 30 && result == 8 + 35);
  puts("ok");
}
