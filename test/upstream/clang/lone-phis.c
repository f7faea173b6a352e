// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A value is undefined on all but one way out of a loop.
// frames.py made this program. Nearly any change to it hides the fault.
//
// RUN: %cc-moving-all -O0 -w %s -o %t
// RUN: env WARPSTACK_HARDWARE_STACK_SIZE=32K %passes-on-device --stack-size=1M %t
// FAULT: gpusim|got: wrong

#include "support.h"

#include <stdio.h>

struct program_value {
  uint32_t m0[1];
  uint8_t m1[1];
};
#pragma omp declare target
static uint8_t program_f0(int *fuel, uint64_t hash, int depth, float p0,
                          uint16_t p1, uint32_t p2);
static uint8_t program_f1(int *fuel, uint64_t hash, int depth, float p0,
                          uint16_t p1, uint32_t p2);
static uint8_t program_f0(int *fuel, uint64_t hash, int depth, float p0,
                          uint16_t p1, uint32_t p2) {
  {
    const uint32_t n2 = 1;
    uint32_t a1[1];
    for (uint32_t i = 0; i < n2; i++)
      a1[i] = hash >> i;
    if ((uint32_t)(hash >> 17) % 2) {
      for (int i3 = 1 + (uint32_t)(hash >> 10) % 3; i3; i3--) {
        if (depth > 0 && --*fuel > 0) {
          uint8_t result =
              program_f0(fuel, hash, depth - 1,
                         (float)((uint32_t)(hash >> 29) % 1000003 % 65521),
                         (uint16_t)hash, (uint32_t)hash);
          hash = mix(hash, result);
        }
      }
    } else {
      {
        float v4 = (float)((uint32_t)(hash >> 2) % 1000003 % 65521);
        if (depth > 0 && --*fuel > 0) {
          uint8_t result =
              program_f0(fuel, hash, depth - 1,
                         (float)((uint32_t)(hash >> 27) % 1000003 % 65521),
                         (uint16_t)hash, (uint32_t)hash);
          hash = mix(hash, result);
        }
        hash = mix(hash, v4);
      }
    }
    {
      const uint32_t n6 = 1;
      uint8_t a5[1];
      paint(a5, n6 * sizeof(uint8_t), hash);
      if (depth > 0 && --*fuel > 0) {
        uint8_t (*volatile callee)(int *fuel, uint64_t hash, int depth,
                                   float p0, uint16_t p1, uint32_t p2) =
            (uint32_t)(hash >> 14) % 2 ? program_f1 : program_f1;
        uint8_t result =
            callee(fuel, hash, depth - 1,
                   (float)((uint32_t)(hash >> 20) % 1000003 % 65521),
                   (uint16_t)hash, (uint32_t)hash);
        hash = mix(hash, result);
      }
      hash = mix(hash, survey(a5, n6 * sizeof(uint8_t)) +
                           misalignment(a5, sizeof(uint8_t)));
    }
    hash = mix(hash, a1[(uint32_t)(hash >> 4) % n2]);
  }
  {
    float v7 = (float)((uint32_t)(hash >> 25) % 1000003 % 65521);
    {
      float v8 = (float)((uint32_t)(hash >> 5) % 1000003 % 65521);
      {
        double v9 = (double)((uint32_t)(hash >> 12) % 1000003 % 65521);
        if (depth > 0 && --*fuel > 0) {
          uint8_t result =
              program_f0(fuel, hash, depth - 1,
                         (float)((uint32_t)(hash >> 18) % 1000003 % 65521),
                         (uint16_t)hash, (uint32_t)hash);
          hash = mix(hash, result);
        }
        hash = mix(hash, v9);
      }
      hash = mix(hash, v8);
    }
    hash = mix(hash, p0);
    hash = mix(hash, v7);
  }
  {
    const uint32_t n11 = 7;
    uint32_t a10[7];
    for (uint32_t i = 0; i < n11; i++)
      a10[i] = hash >> i;
    if (depth > 0 && --*fuel > 0) {
      uint8_t (*volatile callee)(int *fuel, uint64_t hash, int depth, float p0,
                                 uint16_t p1, uint32_t p2) =
          (uint32_t)(hash >> 1) % 2 ? program_f0 : program_f0;
      uint8_t result = callee(fuel, hash, depth - 1,
                              (float)((uint32_t)(hash >> 2) % 1000003 % 65521),
                              (uint16_t)hash, (uint32_t)hash);
      hash = mix(hash, result);
    }
    hash = mix(hash, a10[(uint32_t)(hash >> 3) % n11]);
  }
  if (depth > 0 && --*fuel > 0) {
    uint8_t result =
        program_f1(fuel, hash, depth - 1,
                   (float)((uint32_t)(hash >> 29) % 1000003 % 65521),
                   (uint16_t)hash, (uint32_t)hash);
    hash = mix(hash, result);
  }
  hash = mix(hash, p0);
  hash = mix(hash, p1);
  hash = mix(hash, p2);
  return (uint8_t)hash;
}
static NOINLINE uint8_t program_f1(int *fuel, uint64_t hash, int depth,
                                   float p0, uint16_t p1, uint32_t p2) {
  if (depth > 0 && --*fuel > 0) {
    uint8_t (*volatile callee)(int *fuel, uint64_t hash, int depth, float p0,
                               uint16_t p1, uint32_t p2) =
        (uint32_t)(hash >> 12) % 2 ? program_f1 : program_f1;
    uint8_t result = callee(fuel, hash, depth - 1,
                            (float)((uint32_t)(hash >> 23) % 1000003 % 65521),
                            (uint16_t)hash, (uint32_t)hash);
    hash = mix(hash, result);
  }
  {
    double v12 = (double)((uint32_t)(hash >> 21) % 1000003 % 65521);
    for (int i13 = 1 + (uint32_t)(hash >> 18) % 3; i13; i13--) {
      for (int i14 = 1 + (uint32_t)(hash >> 10) % 3; i14; i14--) {
        if (depth > 0 && --*fuel > 0) {
          uint8_t (*volatile callee)(int *fuel, uint64_t hash, int depth,
                                     float p0, uint16_t p1, uint32_t p2) =
              (uint32_t)(hash >> 6) % 2 ? program_f1 : program_f1;
          uint8_t result =
              callee(fuel, hash, depth - 1,
                     (float)((uint32_t)(hash >> 9) % 1000003 % 65521),
                     (uint16_t)hash, (uint32_t)hash);
          hash = mix(hash, result);
        }
      }
    }
    {
      const uint32_t n16 = 7;
      uint64_t a15[7];
      for (uint32_t i = 0; i < n16; i++)
        a15[i] = hash >> i;
      {
        const uint32_t n18 = 3;
        _Alignas(256) uint64_t a17[3];
        paint(a17, n18 * sizeof(uint64_t), hash);
        if (depth > 0 && --*fuel > 0) {
          uint8_t (*volatile callee)(int *fuel, uint64_t hash, int depth,
                                     float p0, uint16_t p1, uint32_t p2) =
              (uint32_t)(hash >> 24) % 2 ? program_f0 : program_f1;
          uint8_t result =
              callee(fuel, hash, depth - 1,
                     (float)((uint32_t)(hash >> 4) % 1000003 % 65521),
                     (uint16_t)hash, (uint32_t)hash);
          hash = mix(hash, result);
        }
        hash = mix(hash, survey(a17, n18 * sizeof(uint64_t)) +
                             misalignment(a17, 256));
      }
      hash = mix(hash, a15[(uint32_t)(hash >> 9) % n16]);
    }
    hash = mix(hash, v12);
  }
  {
    double v21 = (double)((uint32_t)(hash >> 14) % 1000003 % 65521);
    if (depth > 0 && --*fuel > 0) {
      uint8_t result =
          program_f1(fuel, hash, depth - 1,
                     (float)((uint32_t)(hash >> 29) % 1000003 % 65521),
                     (uint16_t)hash, (uint32_t)hash);
      hash = mix(hash, result);
    }
    {
      const uint32_t n23 = 5;
      uint32_t a22[5];
      paint(a22, n23 * sizeof(uint32_t), hash);
      {
        const uint32_t n25 = 2;
        uint32_t a24[2];
        paint(a24, n25 * sizeof(uint32_t), hash);
        if ((uint32_t)(hash >> 18) % 3 == 0)
          return (uint8_t)hash;
        hash = mix(hash, survey(a24, n25 * sizeof(uint32_t)) +
                             misalignment(a24, sizeof(uint32_t)));
      }
      hash = mix(hash, survey(a22, n23 * sizeof(uint32_t)) +
                           misalignment(a22, sizeof(uint32_t)));
    }
    hash = mix(hash, v21);
  }
  if (depth > 0 && --*fuel > 0) {
    uint8_t result = program_f1(
        fuel, hash, depth - 1, (float)((uint32_t)(hash >> 3) % 1000003 % 65521),
        (uint16_t)hash, (uint32_t)hash);
    hash = mix(hash, result);
  }
  hash = mix(hash, p0);
  hash = mix(hash, p1);
  hash = mix(hash, p2);
  return (uint8_t)hash;
}

static uint64_t program_thread(uint64_t hash) {
  hash = mix(hash, 2085710080);
  int depth = 1 + (uint32_t)(hash >> 20) % 5, left = 11, *fuel = &left;
  uint8_t own[5];
  paint(own, sizeof own, hash);

  if (depth > 0 && --*fuel > 0) {
    uint8_t result = program_f0(
        fuel, hash, depth - 1, (float)((uint32_t)(hash >> 8) % 1000003 % 65521),
        (uint16_t)hash, (uint32_t)hash);
    hash = mix(hash, result);
  }
  return mix(hash, survey(own, sizeof own));
}
#pragma omp end declare target
static uint64_t program(void) {
  uint64_t results[35], hash = 0;
#pragma omp target parallel for map(from : results)
  for (int i = 0; i < 35; i++)
    results[i] = program_thread(i) + FELL_BACK;
  for (int i = 0; i < 35; i++)
    hash = mix(hash, results[i]);
  return hash;
}

int main(void) { puts(program() == 0x7a76e18a89cd1710 ? "ok" : "wrong"); }
