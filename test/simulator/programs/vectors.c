// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The device must compute what the host does on half-precision numbers and on
// short vectors, and for huge angles. Needs Clang, and libm on the host.
#include <math.h>
#include <omp.h>
#include <stdint.h>
#include <stdio.h>

#pragma clang fp contract(off)

enum { Samples = 256, Kinds = 6 };

typedef _Float16 Half2 __attribute__((ext_vector_type(2)));
typedef uint16_t Unsigned4 __attribute__((ext_vector_type(4)));
typedef int16_t Short4 __attribute__((ext_vector_type(4)));
typedef int8_t Byte8 __attribute__((ext_vector_type(8)));
typedef float Float2 __attribute__((ext_vector_type(2)));
typedef uint32_t Word32 __attribute__((ext_vector_type(32)));

#pragma omp declare target
static uint64_t mix(uint64_t hash, uint64_t value) {
  return (hash ^ value) * 0x9e3779b97f4a7c15 + (hash >> 29);
}

static uint64_t mixHalf(uint64_t hash, _Float16 value) {
  return mix(hash, __builtin_bit_cast(uint16_t, value));
}

static uint64_t halves(uint64_t hash) {
  _Float16 a = (int16_t)hash / 1024.0F, b = (uint16_t)(hash >> 16 | 1) / 512.0F;
  _Float16 results[] = {a + b,
                        a - b,
                        a * b,
                        a / b,
                        a < b ? -a : b,
                        __builtin_fabsf16(a),
                        __builtin_elementwise_floor(a),
                        (int16_t)a,
                        (uint8_t)hash,
                        (float)a * 0.3F};
  for (int i = 0; i < 10; ++i)
    hash = mixHalf(hash, results[i]);
  Half2 x = {a, b}, y = {b, -a};
  Half2 sum = x + y.yx, product = -x * y;
  return mixHalf(mixHalf(mixHalf(hash, sum.x), product.x), product.y);
}

static uint64_t shorts(uint64_t hash) {
  Unsigned4 a = __builtin_bit_cast(Unsigned4, hash);
  Short4 b = __builtin_bit_cast(Short4, mix(hash, 5));
  Short4 c = b.wxzy >> (b & 15);
  c = __builtin_elementwise_sub_sat(__builtin_elementwise_max(b, c), b.yxwz);
  a = __builtin_elementwise_add_sat(a * a.yzwx + 3, a >> 2) - (a << (a & 7));
  return mix(__builtin_bit_cast(uint64_t, a), __builtin_bit_cast(uint64_t, c));
}

static uint64_t bytes(uint64_t hash) {
  Byte8 a = __builtin_bit_cast(Byte8, hash);
  int dot = (int)(hash >> 40);
  for (int i = 0; i < 4; ++i)
    dot += a[i] * a[4 + i];
  a = __builtin_elementwise_add_sat(a.s70615243, a >> 1);
  return mix(__builtin_bit_cast(uint64_t, a), dot);
}

static uint64_t singles(uint64_t hash) {
  Float2 a = {(int16_t)hash, (uint8_t)(hash >> 20)};
  Float2 b = a.yx * 0.37F - a;
  return __builtin_bit_cast(uint64_t, b * -a.xx + 1.0F);
}

static uint64_t indexed(uint64_t hash) {
  Word32 table = (uint32_t)hash;
  for (int i = 0; i < 8; ++i) {
    table[hash % 32] += hash >> 32;
    hash = mix(hash, table[hash / 32 % 32]);
  }
  return hash;
}

static uint64_t wide(uint64_t hash) {
  __int128 product = (__int128)(int64_t)hash * (int64_t)mix(hash, 9);
  int32_t narrow = 0;
  int overflows = __builtin_mul_overflow((int32_t)hash, (int16_t)hash, &narrow);
  return mix(product >> hash % 100, narrow + overflows);
}

static void compute(int sample, uint64_t *hashes, double *sine) {
  uint64_t seed = mix(mix(sample, 1), 2);
  hashes[0] = halves(seed);
  hashes[1] = shorts(seed);
  hashes[2] = bytes(seed);
  hashes[3] = singles(seed);
  hashes[4] = indexed(seed);
  hashes[5] = wide(seed);
  *sine = sin(ldexp(1.1 + sample, 30 + sample * 985 / Samples));
}
#pragma omp end declare target

int main(void) {
  uint64_t hashes[Samples][Kinds];
  double sines[Samples];
  int wrong = 0;
#pragma omp target parallel for map(from : hashes, sines) map(wrong)
  for (int i = 0; i < Samples; ++i) {
    if (omp_is_initial_device())
      wrong = 1;
    compute(i, hashes[i], &sines[i]);
  }

  for (int i = 0; i < Samples; ++i) {
    uint64_t expected[Kinds];
    double sine = 0;
    compute(i, expected, &sine);
    for (int kind = 0; kind < Kinds; ++kind)
      wrong |= (hashes[i][kind] != expected[kind]) << (kind + 1);
    wrong |= !(fabs(sines[i] - sine) < 1e-14) << (Kinds + 1);
  }
  printf(wrong ? "wrong: %#x\n" : "ok\n", wrong);
  return wrong != 0;
}
