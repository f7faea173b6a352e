// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The device must compute what the host does in loops that GCC vectorizes over
// a wave: each type's arithmetic, choices, gathers, reversals and reductions.
#include <omp.h>
#include <stdint.h>
#include <stdio.h>

// Not a multiple of a wave, so that the last trip is masked.
enum { Count = 200 };

#pragma omp declare target
static uint64_t mix(uint64_t hash, uint64_t value) {
  return (hash ^ value) * 0x9e3779b97f4a7c15 + (hash >> 29);
}

#define LOOP(clauses) _Pragma(clauses) for (int i = 0; i < Count; i++)
#define EACH(expression)                                                       \
  LOOP("omp simd") out[i] = (expression);                                      \
  for (int i = 0; i < Count; i++)                                              \
  hash = mix(hash, (int64_t)(out[i] * 4))

// The numbers are small, so that nothing overflows and every real sum is exact.
#define DEFINE(name, T, MORE)                                                  \
  __attribute__((noinline)) static uint64_t name(uint64_t hash) {              \
    T a[Count], b[Count], out[Count];                                          \
    int at[Count];                                                             \
    for (int i = 0; i < Count; i++) {                                          \
      hash = mix(hash, i);                                                     \
      a[i] = (T)((int)(hash % 100) - ((T) - 1 < 0 ? 50 : 0));                  \
      b[i] = (T)(hash >> 40 & 7) + 1;                                          \
      at[i] = (int)((hash >> 20) % Count);                                     \
    }                                                                          \
    EACH(a[i] + b[i] * (T)(i & 3));                                            \
    EACH(a[i] / b[i]);                                                         \
    EACH(a[i] < b[i] ? b[i] - a[i] : a[i]);                                    \
    EACH(a[i] > b[i] ? a[i] : b[i]);                                           \
    EACH(a[at[i]]);                                                            \
    EACH(a[Count - 1 - i]);                                                    \
    EACH(b[i ^ 1]);                                                            \
    EACH((T)((double)b[i] * 2.5) + (T)(float)b[i] + (T)(int8_t)b[i]);          \
    MORE;                                                                      \
    T sum = 0, least = 99, most = 0;                                           \
    LOOP("omp simd reduction(+ : sum)") sum += b[i] == 1;                      \
    LOOP("omp simd reduction(min : least)")                                    \
    least = a[i] < least ? a[i] : least;                                       \
    LOOP("omp simd reduction(max : most)") most = a[i] > most ? a[i] : most;   \
    return mix(mix(mix(hash, (int64_t)sum), (int64_t)least), (int64_t)most);   \
  }

#define BITS                                                                   \
  EACH(a[i] % b[i]);                                                           \
  EACH((a[i] >> (b[i] & 3) ^ ~a[i]) & (b[i] << 2 | 5));                        \
  EACH(__builtin_popcount((unsigned)a[i]) + __builtin_clz((unsigned)b[i]))
#define REALS                                                                  \
  EACH(__builtin_sqrt((double)(a[i] * a[i])));                                 \
  EACH(__builtin_floor(a[i] / 4) + __builtin_fabs(a[i]))

DEFINE(bytes, int8_t, BITS)
DEFINE(shorts, uint16_t, BITS)
DEFINE(words, int32_t, BITS)
DEFINE(longs, int64_t, BITS)
DEFINE(floats, float, REALS)
DEFINE(doubles, double, REALS)

enum { Kinds = 6 };

static void compute(uint64_t *results) {
  results[0] = bytes(1);
  results[1] = shorts(2);
  results[2] = words(3);
  results[3] = longs(4);
  results[4] = floats(5);
  results[5] = doubles(6);
}
#pragma omp end declare target

int main(void) {
  uint64_t expected[Kinds], actual[Kinds];
  int onHost = 1;
  compute(expected);
#pragma omp target map(from : actual, onHost)
  {
    compute(actual);
    onHost = omp_is_initial_device();
  }
  for (int kind = 0; kind < Kinds; kind++)
    if (onHost || actual[kind] != expected[kind])
      return printf("FAIL kind %d\n", kind), 1;
  puts("ok");
}
