// RUN: %cc -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cc -O2 %s -o %t.O2 && %passes-on-device %t.O2

/* One fixed frame of 600 KiB, used by only 4 threads (2.4 MB in total).
   Override KIB to probe a toolchain's limit. */
#include <stdio.h>
#ifndef KIB
#define KIB 600
#endif
#define WORDS (KIB * 256)
#pragma omp declare target
__attribute__((noinline)) long big(int id) {
  volatile int cells[WORDS];
  for (int k = 0; k < WORDS; k++)
    cells[k] = k + id;
  long s = 0;
  for (int k = WORDS - 1; k >= 0; k--)
    s += cells[k];
  return s;
}
#pragma omp end declare target
int main(void) {
  long out[4];
#pragma omp target parallel for num_threads(4) map(from : out)
  for (int i = 0; i < 4; i++)
    out[i] = big(i);
  for (int i = 0; i < 4; i++)
    if (out[i] != (long)WORDS * (WORDS - 1) / 2 + (long)WORDS * i) {
      printf("FAIL %d\n", i);
      return 1;
    }
  puts("ok");
  return 0;
}
