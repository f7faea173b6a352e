// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The device must compute what the host does, in every integer width and
// through its mathematical library. Needs libm on both sides.
#include <math.h>
#include <omp.h>
#include <stdint.h>
#include <stdio.h>

enum { Samples = 256, Functions = 12 };

#pragma omp declare target
static uint64_t mix(uint64_t hash, uint64_t value) {
  return (hash ^ value) * 0x9e3779b97f4a7c15 + (hash >> 29);
}

#define MIX_OPERATIONS(Type)                                                   \
  do {                                                                         \
    Type a = (Type)hash;                                                       \
    Type b = (Type)(hash >> 37 | 2) & ~(Type)1;                                \
    hash = mix(mix(hash, a / b), a % b);                                       \
    hash = mix(mix(hash, a >> (b & 7)), a < b ? a : b);                        \
    hash = mix(mix(hash, a / 7), (int64_t)((float)a / 4));                     \
  } while (0)

static uint64_t integers(uint64_t seed) {
  uint64_t hash = mix(seed, 1);
  MIX_OPERATIONS(int8_t);
  MIX_OPERATIONS(uint8_t);
  MIX_OPERATIONS(int16_t);
  MIX_OPERATIONS(uint16_t);
  MIX_OPERATIONS(int32_t);
  MIX_OPERATIONS(uint32_t);
  MIX_OPERATIONS(int64_t);
  MIX_OPERATIONS(uint64_t);
  hash = mix(hash, __builtin_popcountll(hash) + __builtin_ctzll(hash | 256));
  return mix(hash, __builtin_bswap32(hash) + __builtin_clz(hash | 1));
}

static void reals(double x, double *y) {
  y[0] = sin(x * 1e4);
  y[1] = exp(x);
  y[2] = log(x);
  y[3] = pow(x, 2.7);
  y[4] = atan2(x, 3);
  y[5] = fmod(x * 100, 1.7);
  y[6] = cbrt(x);
  y[7] = round(x) + floor(-x);
  y[8] = cosf(x);
  y[9] = tanhf(x);
  y[10] = log10f(x);
  y[11] = sqrtf(x);
}
#pragma omp end declare target

int main(void) {
  uint64_t hashes[Samples];
  double values[Samples][Functions];
  int wrong = 0;
#pragma omp target parallel for map(from : hashes, values) map(wrong)
  for (int i = 0; i < Samples; ++i) {
    if (omp_is_initial_device())
      wrong = 1;
    hashes[i] = integers(i);
    reals(0.1 + i / 16.0, values[i]);
  }

  for (int i = 0; i < Samples; ++i) {
    wrong |= hashes[i] != integers(i);
    double expected[Functions];
    reals(0.1 + i / 16.0, expected);
    for (int f = 0; f < Functions; ++f)
      wrong |= !(fabs(values[i][f] - expected[f]) <=
                 (f < 8 ? 1e-11 : 1e-6) * (1 + fabs(expected[f])));
  }
  puts(wrong ? "wrong" : "ok");
  return wrong;
}
