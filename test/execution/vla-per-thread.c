// RUN: %cc -O0 %s -o %t.O0 && %cc -O2 %s -o %t.O2
// RUN: %passes-on-device %t.O0
// RUN: %passes-on-device %t.O2
// RUN: %run --stack-size 4K -- %t.O0 | grep -x ok
// RUN: %run --stack-size 4K -- %t.O2 | grep -x ok

/* A VLA whose length differs between neighbouring threads, declared inside a
   loop: unless each trip releases it, a thread needs about 100 KB. */
#include <stdio.h>
#define N 256
#define TRIPS 200
#pragma omp declare target
__attribute__((noinline)) long total(const volatile int *v, int n) {
  long s = 0;
  for (int k = 0; k < n; k++)
    s += v[k];
  return s;
}
__attribute__((noinline)) long work(int id) {
  long s = 0;
  for (int t = 0; t < TRIPS; t++) {
    int n = 1 + id % 128 + t % 3;
    int v[n];
    for (int k = 0; k < n; k++)
      v[k] = id + k;
    s += total(v, n);
  }
  return s;
}
#pragma omp end declare target
int main(void) {
  long out[N];
#pragma omp target teams distribute parallel for map(from : out)
  for (int i = 0; i < N; i++)
    out[i] = work(i);
  for (int i = 0; i < N; i++) {
    long want = 0;
    for (int t = 0; t < TRIPS; t++) {
      long n = 1 + i % 128 + t % 3;
      want += n * i + n * (n - 1) / 2;
    }
    if (out[i] != want) {
      printf("FAIL %d\n", i);
      return 1;
    }
  }
  puts("ok");
  return 0;
}
