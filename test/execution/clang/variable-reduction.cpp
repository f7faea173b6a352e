// A reduction of variable length is refused in device code, and only there.
//
// RUN: not %cxx -O2 -c -DREFUSED %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not error:
// RUN: %cxx -O2 %s -o %t && %passes-on-device %t

#include "check.h"

template <int Tag>
void count(int *bins, int length) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: warpstack: Clang cannot reduce an
#pragma omp parallel for reduction(+ : bins[ : length])
  for (int i = 0; i < 40; i++)
    bins[i % length]++;
}

int main(int argc, char **) {
  int bins[4] = {};
  int length = argc + 3;
#ifdef REFUSED
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: warpstack: Clang cannot reduce an
#pragma omp target teams distribute reduction(+ : bins[ : length])
  for (int i = 0; i < 40; i++)
    bins[i % length]++;
#pragma omp target
  count<0>(bins, length);
#else
  count<1>(bins, length);
#pragma omp target parallel for reduction(+ : bins[ : 4])
  for (int i = 0; i < 40; i++)
    bins[i % 4]++;
#pragma omp target map(bins)
#pragma omp simd reduction(+ : bins[ : length])
  for (int i = 0; i < 40; i++)
    bins[i % length]++;
  for (int bin : bins)
    EXPECT(bin == 30);
  puts("ok");
#endif
}
