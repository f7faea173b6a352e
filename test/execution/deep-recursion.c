// RUN: %cc -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cc -O2 %s -o %t.O2 && %passes-on-device %t.O2

/* Recursion to a run-time depth that differs per thread. Each frame is
   read by its callee, so it cannot be turned into a loop. */
#include <stdio.h>
#define N 256
#pragma omp declare target
__attribute__((noinline)) long descend(int depth, const volatile long *parent) {
  volatile long frame[8];
  for (int k = 0; k < 8; k++)
    frame[k] = parent[k] + 1;
  if (depth == 0)
    return frame[7];
  long below = descend(depth - 1, frame);
  return below + frame[depth & 7];
}
#pragma omp end declare target
int main(int argc, char **argv) {
  (void)argv;
  int base = 299 + argc;
  long out[N];
#pragma omp target teams distribute parallel for map(from : out)
  for (int i = 0; i < N; i++) {
    long seed[8];
    for (int k = 0; k < 8; k++)
      seed[k] = i;
    out[i] = descend(base + i % 37, seed);
  }
  for (int i = 0; i < N; i++) {
    long f = base + i % 37 + 1, want = f * i + f * (f + 1) / 2;
    if (out[i] != want) {
      printf("FAIL %d: %ld != %ld\n", i, out[i], want);
      return 1;
    }
  }
  puts("ok");
  return 0;
}
