// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Whatever a recursive call keeps or passes comes through the loop. The host
// computes the same, and no recursion is left on the hardware stack.
//
// RUN: for level in 0 1 2 3 s g; do %cc -O$level %s -o %t && \
// RUN:   %passes-on-device %t %if nvptx %{ && \
// RUN:   %expect-stats %t.json 'hardware_stack_peak < 1500' %} || exit; done

#include "check.h"

#include <complex.h>
#include <stdint.h>

#pragma omp declare target
typedef struct {
  long parts[5];
} Parts;

int visits;

NOINLINE long tree(int depth, long key) {
  if (depth == 0)
    return key % 13;
  long left = tree(depth - 1, 2 * key), right = tree(depth - 1, 2 * key + 1);
  return key % 3 ? left * 3 - right : tree(depth / 3, left) + right;
}

NOINLINE signed char narrow(signed char depth, short step, float scale,
                            _Bool odd) {
  if (depth == 0)
    return scale;
  signed char below = narrow(depth - 1, step + 1, scale + 0.5f, !odd);
  return (odd ? below ^ step : below / 2 + (int)scale) & 63;
}

NOINLINE Parts byValue(int depth, Parts given) {
  if (depth == 0)
    return given;
  given.parts[depth % 5] += depth;
  Parts result = byValue(depth - 1, given);
  result.parts[0] += given.parts[1];
  return result;
}

NOINLINE unsigned __int128 wide(int depth, unsigned __int128 seed,
                                double complex point) {
  if (depth == 0)
    return seed;
  return (wide(depth - 1, seed * 77, point + 2 * I) ^ seed) +
         (long)(creal(point) * cimag(point));
}

// What is divided stays one register, whose halves are declared together.
NOINLINE __int128 halves(int depth, __int128 value);
NOINLINE __int128 thirds(int depth, __int128 value) {
  return depth ? value / 3 + halves(depth - 1, value + depth) % 1001 : value;
}
NOINLINE __int128 halves(int depth, __int128 value) {
  return value / (depth + 2) + thirds(depth, value * 2) / 7;
}

// GCC gives it an alias to call.
__attribute__((weak)) int weak(int depth) {
  return depth ? weak(depth - 1) * 3 % 101 + depth : 1;
}

NOINLINE int allocates(int depth) {
  char array[depth % 7 + 1];
  _Alignas(128) char aligned[10];
  char *more = __builtin_alloca(depth + 1);
  fill(array, sizeof array, depth);
  fill(aligned, sizeof aligned, 1 - depth);
  fill(more, depth + 1, -depth);
  volatile uintptr_t address = (uintptr_t)aligned;
  return (!depth || allocates(depth - 1)) && address % 128 == 0 &&
         holds(array, sizeof array, depth) && holds(more, depth + 1, -depth) &&
         holds(aligned, sizeof aligned, 1 - depth);
}

NOINLINE double second(double value, int depth);
NOINLINE void third(long *total, int depth);
NOINLINE long first(int depth) {
  return depth ? (long)second(depth, depth - 1) % 1000 + depth : 1;
}
NOINLINE double second(double value, int depth) {
  long total = depth;
  third(&total, depth);
  return total + value;
}
NOINLINE void third(long *total, int depth) { *total += 3 * first(depth); }

// One lane does the atomic for its warp, and the lanes' numbers are live across
// the call once they are hoisted out of the loop.
NOINLINE long withSimd(int depth, int rounds) {
  long total = 0;
  for (int round = 0; round < rounds; round++) {
    int values[40];
#pragma omp simd
    for (int i = 0; i < 40; i++)
      values[i] = i * depth + round;
    if (depth && round == 0)
      total += withSimd(depth - 1, rounds);
    __atomic_fetch_add(&visits, 1, __ATOMIC_RELAXED);
    for (int i = 0; i < 40; i++)
      total += values[i] * (i + 1);
  }
  return total;
}

NOINLINE long withChain(int depth) {
  long total = 1;
  NOINLINE void nested(int left) {
    if (left)
      nested(left - 1);
    total = (total * 3 + left) % 1009;
  }
  nested(depth);
  return total;
}

NOINLINE long withBarrier(int depth) {
#pragma omp barrier
  return depth ? withBarrier(depth - 1) * 5 % 1001 + depth : 1;
}

void computeAll(long *out, int depth) {
  long total = 0;
  third(&total, depth);
  *out++ = total + first(depth) + second(2, depth);
  *out++ = tree(depth % 8, 5);
  *out++ = narrow(depth, 3, 1.5f, 0);
  *out++ = byValue(depth, (Parts){{1, 2, 3, 4, 5}}).parts[0];
  *out++ = wide(depth, 3, 1 + I) >> 50;
  *out++ = halves(depth, 5) + weak(depth);
  *out++ = allocates(depth);
  *out++ = withSimd(depth, depth % 2 + 2);
  *out++ = withChain(depth);
  *out++ = withBarrier(30);
}
#pragma omp end declare target

int main(void) {
  enum { Threads = 3, Forms = 10 };
  long device[Threads][Forms], host[Forms];
#pragma omp target parallel for num_threads(Threads) map(from : device)
  for (int i = 0; i < Threads; i++)
    computeAll(device[i], 37 + i);
  for (int i = 0; i < Threads; i++) {
    computeAll(host, 37 + i);
    for (int form = 0; form < Forms; form++)
      EXPECT(device[i][form] == host[form]);
  }
  int hostVisits = visits;
#pragma omp target update from(visits)
  EXPECT(visits == hostVisits);
  puts("ok");
}
