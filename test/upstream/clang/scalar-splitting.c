// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A scalar register is split at the start of a block.
// frames.py made this program. Nearly any change to it hides the fault, and so
// does `store-forwarding`.
//
// RUN: export WARPSTACK_NO_WORKAROUND="store-forwarding,${WARPSTACK_NO_WORKAROUND:-}"
// RUN: %cc-moving-all -O2 -w %s -o %t
// RUN: env WARPSTACK_HARDWARE_STACK_SIZE=32K %passes-on-device --stack-size=1M %t
// FAULT: gpusim|got: wrong

#include "support.h"

#include <stdio.h>

struct program_value {
  float m0[1];
};
#pragma omp declare target
static uint64_t program_f0(int *fuel, uint64_t hash, int depth, uint8_t *p0,
                           uint32_t size0, uint16_t p1, uint8_t p2);
static uint64_t program_f1(int *fuel, uint64_t hash, int depth, uint8_t *p0,
                           uint32_t size0, uint16_t p1, uint8_t p2);
static float program_f2(int *fuel, uint64_t hash, int depth);
static NOINLINE uint64_t program_f0(int *fuel, uint64_t hash, int depth,
                                    uint8_t *p0, uint32_t size0, uint16_t p1,
                                    uint8_t p2) {
  {
    const uint32_t n2 = 257 + (uint32_t)(hash >> 23) % 7;
    _Alignas(256) uint64_t a1[n2];
    paint(a1, n2 * sizeof(uint64_t), hash);
    {
      const uint32_t n4 = 257 + (uint32_t)(hash >> 1) % 7;
      uint8_t a3[1 + (uint32_t)(hash >> 25) % 2][n4];
      paint(a3, sizeof a3, hash);
      {
        const uint32_t n6 = 1 + (uint32_t)(hash >> 9) % 7;
        uint8_t *a5 = __builtin_alloca(n6 * sizeof(uint8_t));
        paint(a5, n6 * sizeof(uint8_t), hash);
        if (depth > 0 && --*fuel > 0) {
          float result = program_f2(fuel, hash, depth - 1);
          hash = mix(hash, result);
        }
        hash = mix(hash, survey(a5, n6 * sizeof(uint8_t)) +
                             misalignment(a5, sizeof(uint8_t)));
      }
      hash =
          mix(hash, survey(a3, sizeof a3) + misalignment(a3, sizeof(uint8_t)));
    }
    {
      int trips8 = 0;
    label7:;
      const uint32_t n10 = 1 + (uint32_t)(hash >> 9) % 7;
      _Alignas(64) uint8_t a9[1 + (uint32_t)(hash >> 16) % 2][n10];
      paint(a9, sizeof a9, hash);
      if (depth > 0 && --*fuel > 0) {
        return program_f1(fuel, hash, depth - 1, (uint8_t *)a9, sizeof a9,
                          (uint16_t)hash, (uint8_t)hash);
      }
      hash = mix(hash, survey(a9, sizeof a9) + misalignment(a9, 64));
      {
        if (++trips8 < 3)
          goto label7;
      }
    }
    hash = mix(hash, survey(a1, n2 * sizeof(uint64_t)) + misalignment(a1, 256));
  }
  if (depth > 0 && --*fuel > 0) {
    float result = program_f2(fuel, hash, depth - 1);
    hash = mix(hash, result);
  }
  for (int i11 = 1 + (uint32_t)(hash >> 31) % 3; i11; i11--) {
    if (depth > 0 && --*fuel > 0) {
      uint64_t (*volatile callee)(int *fuel, uint64_t hash, int depth,
                                  uint8_t *p0, uint32_t size0, uint16_t p1,
                                  uint8_t p2) =
          (uint32_t)(hash >> 24) % 2 ? program_f1 : program_f1;
      return callee(fuel, hash, depth - 1, (uint8_t *)p0, size0, (uint16_t)hash,
                    (uint8_t)hash);
    }
  }
  if (depth > 0 && --*fuel > 0) {
    uint64_t result = program_f1(fuel, hash, depth - 1, (uint8_t *)p0, size0,
                                 (uint16_t)hash, (uint8_t)hash);
    hash = mix(hash, result);
  }
  hash = mix(hash, p1);
  hash = mix(hash, p2);
  return (uint64_t)hash;
}
static NOINLINE uint64_t program_f1(int *fuel, uint64_t hash, int depth,
                                    uint8_t *p0, uint32_t size0, uint16_t p1,
                                    uint8_t p2) {
  if (depth > 0 && --*fuel > 0) {
    float (*volatile callee)(int *fuel, uint64_t hash, int depth) =
        (uint32_t)(hash >> 9) % 2 ? program_f2 : program_f2;
    float result = callee(fuel, hash, depth - 1);
    hash = mix(hash, result);
  }
  {
    const uint32_t n13 = 1 + (uint32_t)(hash >> 7) % 7;
    _Alignas(64) uint32_t a12[n13];
    for (uint32_t i = 0; i < n13; i++)
      a12[i] = hash >> i;
    {
      double v14 = (double)((uint32_t)(hash >> 11) % 1000003 % 65521);
      {
        const uint32_t n16 = 1 + (uint32_t)(hash >> 18) % 7;
        uint64_t a15[n16];
        for (uint32_t i = 0; i < n16; i++)
          a15[i] = hash >> i;
        if (depth > 0 && --*fuel > 0) {
          float (*volatile callee)(int *fuel, uint64_t hash, int depth) =
              (uint32_t)(hash >> 0) % 2 ? program_f2 : program_f2;
          float result = callee(fuel, hash, depth - 1);
          hash = mix(hash, result);
        }
        hash = mix(hash, a15[(uint32_t)(hash >> 30) % n16]);
      }
      if ((uint32_t)(hash >> 7) % 3 == 0)
        return (uint64_t)hash;
      hash = mix(hash, v14);
    }
    if (depth > 0 && --*fuel > 0) {
      float result = program_f2(fuel, hash, depth - 1);
      hash = mix(hash, result);
    }
    hash = mix(hash, a12[(uint32_t)(hash >> 23) % n13]);
  }
  if ((uint32_t)(hash >> 21) % 2) {
    {
      const uint32_t n18 = 257 + (uint32_t)(hash >> 11) % 7;
      _Alignas(256) uint8_t a17[n18];
      paint(a17, n18 * sizeof(uint8_t), hash);
      for (int i19 = 1 + (uint32_t)(hash >> 16) % 3; i19; i19--) {
        if ((uint32_t)(hash >> 14) % 3 == 0)
          return (uint64_t)hash;
      }
      hash = mix(hash,
                 survey(a17, n18 * sizeof(uint8_t)) + misalignment(a17, 256));
    }
    {
      const uint32_t n21 = 7;
      uint64_t a20[7];
      paint(a20, n21 * sizeof(uint64_t), hash);
      for (int i22 = 1 + (uint32_t)(hash >> 28) % 3; i22; i22--) {
        if (depth > 0 && --*fuel > 0) {
          float result = program_f2(fuel, hash, depth - 1);
          hash = mix(hash, result);
        }
      }
      hash = mix(hash, survey(a20, n21 * sizeof(uint64_t)) +
                           misalignment(a20, sizeof(uint64_t)));
    }
  } else {
    if ((uint32_t)(hash >> 25) % 3 == 0)
      return (uint64_t)hash;
    hash = mix(hash, survey(p0, size0));
    paint(p0, size0, hash);
  }
  if (depth > 0 && --*fuel > 0) {
    float result = program_f2(fuel, hash, depth - 1);
    hash = mix(hash, result);
  }
  hash = mix(hash, p1);
  hash = mix(hash, p2);
  return (uint64_t)hash;
}
static float program_f2(int *fuel, uint64_t hash, int depth) {
  {
    double v23 = (double)((uint32_t)(hash >> 15) % 1000003 % 65521);
    if ((uint32_t)(hash >> 1) % 3 == 0)
      return (float)((uint32_t)(hash >> 20) % 1000003 % 65521);
    hash = mix(hash, v23);
  }
  {
    const uint32_t n25 = 1 + (uint32_t)(hash >> 4) % 7;
    _Alignas(256) uint8_t a24[n25];
    for (uint32_t i = 0; i < n25; i++)
      a24[i] = hash >> i;
    {
      const uint32_t n27 = 130 + (uint32_t)(hash >> 19) % 7;
      _Alignas(64) uint64_t a26[n27];
      paint(a26, n27 * sizeof(uint64_t), hash);
      hash = mix(hash, depth);
      hash = mix(hash,
                 survey(a26, n27 * sizeof(uint64_t)) + misalignment(a26, 64));
    }
    hash = mix(hash, depth);
    hash = mix(hash, a24[(uint32_t)(hash >> 24) % n25]);
  }

  return (float)((uint32_t)(hash >> 20) % 1000003 % 65521);
}
static NOINLINE uint64_t program_churn(uint64_t hash) {
  int trip = 0;
again:
  while (trip++ < 100) {
    {
      volatile uint8_t array[12000 + (uint32_t)(hash >> 15) % 99];
      array[trip] = hash;
      hash += array[trip];
      if (trip % 16)
        goto again;
    }
  next:;
  }
  return hash;
}
static uint64_t program_thread(uint64_t hash) {
  hash = mix(hash, 1509574398);
  int depth = 1 + (uint32_t)(hash >> 26) % 5, left = 11, *fuel = &left;
  uint8_t own[5];
  paint(own, sizeof own, hash);
  if (hash % 4 == 0)
    hash = program_churn(hash);
  if (depth > 0 && --*fuel > 0) {
    uint64_t result = program_f0(fuel, hash, depth - 1, (uint8_t *)own,
                                 sizeof own, (uint16_t)hash, (uint8_t)hash);
    hash = mix(hash, result);
  }
  return mix(hash, survey(own, sizeof own));
}
#pragma omp end declare target
static uint64_t program(void) {
  uint64_t results[9], hash = 0;
#pragma omp target teams distribute parallel for num_teams(2)                  \
    map(from : results)
  for (int i = 0; i < 9; i++)
    results[i] = program_thread(i) + FELL_BACK;
  for (int i = 0; i < 9; i++)
    hash = mix(hash, results[i]);
  return hash;
}

int main(void) { puts(program() == 0x8ea951b92bc85cc3 ? "ok" : "wrong"); }
