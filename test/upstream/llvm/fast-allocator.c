// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A recursion becomes a loop in code that is not optimized.
// frames.py made this program. Nearly any change to it hides the fault.
//
// RUN: %run-kernels -O0
// FAULT: Stack dump|gpusim

#include "kernels.h"
#include "support.h"

struct walk_value {
  uint8_t m0[3];
  uint64_t m1[3];
  uint64_t m2[3];
};
static struct walk_value walk_f0(int *fuel, uint64_t hash, int depth,
                                 uint8_t *p0, uint32_t size0);
static struct walk_value walk_f1(int *fuel, uint64_t hash, int depth);
static NOINLINE struct walk_value walk_f0(int *fuel, uint64_t hash, int depth,
                                          uint8_t *p0, uint32_t size0) {
  {
    const uint32_t n2 = 3;
    _Alignas(64) uint8_t a1[3];
    paint(a1, n2 * sizeof(uint8_t), hash);
    if (depth > 0 && --*fuel > 0) {
      struct walk_value result = walk_f1(fuel, hash, depth - 1);
      hash = mix(hash, result.m0[(uint32_t)(hash >> 13) % 3]);
      hash = mix(hash, result.m1[(uint32_t)(hash >> 9) % 3]);
      hash = mix(hash, result.m2[(uint32_t)(hash >> 4) % 3]);
    }
    hash = mix(hash, survey(a1, n2 * sizeof(uint8_t)) + misalignment(a1, 64));
  }
  if (depth > 0 && --*fuel > 0) {
    struct walk_value result = walk_f1(fuel, hash, depth - 1);
    hash = mix(hash, result.m0[(uint32_t)(hash >> 12) % 3]);
    hash = mix(hash, result.m1[(uint32_t)(hash >> 9) % 3]);
    hash = mix(hash, result.m2[(uint32_t)(hash >> 29) % 3]);
  }
  if (depth > 0 && --*fuel > 0) {
    struct walk_value result = walk_f1(fuel, hash, depth - 1);
    hash = mix(hash, result.m0[(uint32_t)(hash >> 18) % 3]);
    hash = mix(hash, result.m1[(uint32_t)(hash >> 22) % 3]);
    hash = mix(hash, result.m2[(uint32_t)(hash >> 27) % 3]);
  }
  return (struct walk_value){{(uint8_t)hash, (uint8_t)hash},
                             {(uint64_t)hash, (uint64_t)hash},
                             {(uint64_t)hash, (uint64_t)hash}};
}
static struct walk_value walk_f1(int *fuel, uint64_t hash, int depth) {
  hash = mix(hash, depth);
  {
    struct walk_value v5 =
        (struct walk_value){{(uint8_t)hash, (uint8_t)hash},
                            {(uint64_t)hash, (uint64_t)hash},
                            {(uint64_t)hash, (uint64_t)hash}};
    {
      const uint32_t n7 = 1 + (uint32_t)(hash >> 14) % 7;
      _Alignas(64) uint8_t a6[n7];
      paint(a6, n7 * sizeof(uint8_t), hash);
      {
        const uint32_t n9 = 1 + (uint32_t)(hash >> 26) % 7;
        _Alignas(64) uint8_t a8[1 + (uint32_t)(hash >> 25) % 2][n9];
        paint(a8, sizeof a8, hash);
        if (depth > 0 && --*fuel > 0) {
          struct walk_value result = walk_f0(
              fuel, hash, depth - 1, (uint8_t *)a6, n7 * sizeof(uint8_t));
          hash = mix(hash, result.m0[(uint32_t)(hash >> 10) % 3]);
          hash = mix(hash, result.m1[(uint32_t)(hash >> 19) % 3]);
          hash = mix(hash, result.m2[(uint32_t)(hash >> 7) % 3]);
        }
        hash = mix(hash, survey(a8, sizeof a8) + misalignment(a8, 64));
      }
      hash = mix(hash, survey(a6, n7 * sizeof(uint8_t)) + misalignment(a6, 64));
    }
    if (depth > 0 && --*fuel > 0) {
      struct walk_value result = walk_f1(fuel, hash, depth - 1);
      hash = mix(hash, result.m0[(uint32_t)(hash >> 10) % 3]);
      hash = mix(hash, result.m1[(uint32_t)(hash >> 27) % 3]);
      hash = mix(hash, result.m2[(uint32_t)(hash >> 14) % 3]);
    }
    hash = mix(hash, v5.m0[(uint32_t)(hash >> 8) % 3]);
    hash = mix(hash, v5.m1[(uint32_t)(hash >> 26) % 3]);
    hash = mix(hash, v5.m2[(uint32_t)(hash >> 28) % 3]);
  }
  if (depth > 0 && --*fuel > 0) {
    struct walk_value result = walk_f1(fuel, hash, depth - 1);
    hash = mix(hash, result.m0[(uint32_t)(hash >> 26) % 3]);
    hash = mix(hash, result.m1[(uint32_t)(hash >> 5) % 3]);
    hash = mix(hash, result.m2[(uint32_t)(hash >> 4) % 3]);
  }
  return (struct walk_value){{(uint8_t)hash, (uint8_t)hash},
                             {(uint64_t)hash, (uint64_t)hash},
                             {(uint64_t)hash, (uint64_t)hash}};
}
static NOINLINE uint64_t walk_churn(uint64_t hash) {
  int trip = 0;
again:
  while (trip++ < 100) {
    {
      volatile uint8_t array[12000 + (uint32_t)(hash >> 2) % 99];
      array[trip] = hash;
      hash += array[trip];
      if (trip % 16)
        continue;
    }
  next:;
  }
  return hash;
}
static uint64_t walk_thread(uint64_t hash) {
  hash = mix(hash, 366171181);
  int depth = 1 + (uint32_t)(hash >> 6) % 5, left = 11, *fuel = &left;
  uint8_t own[5];
  paint(own, sizeof own, hash);
  if (hash % 4 == 0)
    hash = walk_churn(hash);
  if (depth > 0 && --*fuel > 0) {
    struct walk_value result =
        walk_f0(fuel, hash, depth - 1, (uint8_t *)own, sizeof own);
    hash = mix(hash, result.m0[(uint32_t)(hash >> 9) % 3]);
    hash = mix(hash, result.m1[(uint32_t)(hash >> 31) % 3]);
    hash = mix(hash, result.m2[(uint32_t)(hash >> 9) % 3]);
  }
  return mix(hash, survey(own, sizeof own));
}
KERNEL(walk)
