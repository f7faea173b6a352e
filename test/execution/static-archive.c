// DEFINE: %{opt} =
// DEFINE: %{check} = rm -f %t.a && \
// DEFINE:   %cc %{opt} %s -o %t && %passes-on-device %t && \
// DEFINE:   %cc %{opt} -DPART=1 -c %s -o %t.1.o && \
// DEFINE:   %cc %{opt} -DPART=2 -c %s -o %t.2.o && ar rc %t.a %t.1.o %t.2.o && \
// DEFINE:   %cc %{opt} -DPART=3 %s %t.a -o %t && %passes-on-device %t
//
// REDEFINE: %{opt} = -O0
// RUN: %{check}
// REDEFINE: %{opt} = -O2
// RUN: %{check}

/* Kernels, a device function and a device global spread over archive members.
   Whole program: compile as is. Split: -DPART=1 and -DPART=2 go into a .a,
   -DPART=3 is main (no target region of its own). Each kernel has a distinct
   result, so a shifted entry table is detected. Also used for the multi-arch
   and mixed-compiler-version checks. */
#include <stdio.h>
#pragma omp declare target
extern int bias;
int shifted(int);
#pragma omp end declare target
int first(int), second(char, double, long);
#if !defined PART || PART == 1
#pragma omp declare target
int bias = 1;
int shifted(int x) { return x + bias; }
#pragma omp end declare target
int first(int x) {
  int r = 0;
  bias = 1000;
#pragma omp target update to(bias)
#pragma omp target map(from : r)
  r = shifted(x);
  return r;
}
#endif
#if !defined PART || PART == 2
int second(char c, double d, long l) {
  int r = 0;
#pragma omp target map(from : r) firstprivate(c, d, l)
  r = 2 * shifted(c + (int)(d * 4) + (int)(l >> 40));
  return r;
}
#endif
#if !defined PART || PART == 3
int main(void) {
  int a = first(7), b = second(3, 2.5, 20L << 40);
  if (a != 1007 || b != 2066) {
    printf("FAIL %d %d\n", a, b);
    return 1;
  }
  puts("ok");
  return 0;
}
#endif
