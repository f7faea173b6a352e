// Reductions over arrays of variable length, and those that are refused.
//
// RUN: not %cxx -O2 -c -DREFUSED %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not error:
// RUN: %cxx -O2 -w %s -latomic -o %t && %passes-on-device %t
// RUN: %cxx -O0 -w %s -latomic -o %t && %passes-on-device %t

#include "check.h"

constexpr int Trips = 120;

struct Pair {
  int first, second;
};
#pragma omp declare reduction(add:Pair : omp_out.first += omp_in.first)

template <int Tag>
void countPairs(Pair *bins, int length) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: warpstack: on a GPU, Clang can reduce
#pragma omp parallel for reduction(add : bins[ : length])
  for (int i = 0; i < Trips; i++)
    bins[i % length].first++;
}

void countInTeam(long *bins, int length) {
#pragma omp for reduction(+ : bins[ : length])
  for (int i = 0; i < Trips; i++)
    bins[i % length]++;
}

void everyOperator(int length) {
  signed char low[4] = {-9, 50, 50, 50};
  unsigned short high[4] = {60000};
  unsigned product[4] = {1, 1, 1, 1}, all[4] = {~0U, ~0U, ~0U, ~0U};
  long any[4] = {}, odd[4] = {};
  bool every[4] = {true, true, true, true}, some[4] = {};
  float least[4] = {-1e9F, -1e9F, -1e9F, -1e9F};
  int scalar = 0;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(40) \
    reduction(min : low[ : length])                                            \
    reduction(max : high[ : length], least[ : length])                         \
    reduction(* : product[ : length]) reduction(& : all[ : length])            \
    reduction(| : any[ : length], scalar) reduction(^ : odd[ : length])        \
    reduction(&& : every[ : length]) reduction(|| : some[ : length])
  for (int i = 0; i < Trips; i++) {
    int k = i % 4;
    low[k] = i - 5 < low[k] ? i - 5 : low[k];
    high[k] = i > high[k] ? i : high[k];
    least[k] = -1.F - i > least[k] ? -1.F - i : least[k];
    product[k] *= i % 40 == k ? 3 : 1;
    all[k] &= ~(1U << i / 4);
    any[k] |= 1L << i / 2;
    odd[k] ^= i < 116 ? 5 : 0;
    every[k] = every[k] && i != 77;
    some[k] = some[k] || i == 78;
    scalar |= 1 << k;
  }
  EXPECT(low[0] == -9 && low[1] == -4 && high[0] == 60000 && high[3] == 119);
  EXPECT(least[2] == -3 && product[1] == 27 && all[2] == 3U << 30);
  EXPECT(any[3] == 0xAAAAAAAAAAAAAAA && odd[0] == 5 && scalar == 15);
  EXPECT(every[0] && !every[1] && some[2] && !some[3]);
}

void everyShape(int length) {
  double whole[length];
  int rows[3][4] = {}, tail[6] = {7, 7}, *none = nullptr;
  double _Complex waves[4] = {};
  for (double &item : whole)
    item = 0.5;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(8)  \
    map(whole, rows, tail)                                                     \
    reduction(+ : whole, rows[1 : length - 2][ : ], tail[length - 2 : ],       \
                  waves[ : length], none[ : length - 4])
  for (int i = 0; i < Trips; i++) {
    whole[i % 4]++;
    rows[1 + i % 2][i / 2 % 4]++;
    tail[2 + i % 4]++;
    waves[i % 4] += __builtin_complex(1.0, 2.0);
  }
  EXPECT(whole[3] == 30.5 && rows[0][3] == 0 && rows[2][3] == 15);
  EXPECT(tail[1] == 7 && tail[5] == 30 && __imag__ waves[3] == 60);
}

void everyConstruct(int length) {
  long bins[4] = {};
  // The team's copy is shared with a region inside.
#pragma omp target teams distribute num_teams(3) thread_limit(64)              \
    reduction(+ : bins[ : length])
  for (int round = 0; round < 3; round++) {
#pragma omp parallel
    countInTeam(bins, length);
  }
#pragma omp target parallel for simd num_threads(8)                            \
    reduction(+ : bins[ : length])
  for (int i = 0; i < Trips; i++)
    bins[i % length]++;
#pragma omp target map(bins)
  {
    long own[4] = {};
    countInTeam(own, length);
#pragma omp simd reduction(+ : bins[ : length])
    for (int i = 0; i < length; i++)
      bins[i] += own[i];
  }
  for (long bin : bins)
    EXPECT(bin == 5 * Trips / 4);
}

int main(int argc, char **) {
  Pair pairs[4] = {};
  int length = argc + 3;
#ifdef REFUSED
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: warpstack: on a GPU, Clang can reduce
#pragma omp target teams distribute reduction(add : pairs[ : length])
  for (int i = 0; i < Trips; i++)
    pairs[i % length].first++;
#pragma omp target
  countPairs<0>(pairs, length);
#else
  countPairs<1>(pairs, length);
  everyOperator(length);
  everyShape(length);
  everyConstruct(length);
  puts("ok");
#endif
}
