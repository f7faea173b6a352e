// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Several levels of calls spill registers.
// frames.py made this program. Nearly any change to it hides the fault.
//
// RUN: %run-kernels -Os
// FAULT: Illegal instruction|Stack dump

#include "kernels.h"
#include "support.h"

struct levels_value {
  uint64_t m0[3];
  uint64_t m1[1];
};
static uint64_t levels_f0(int *fuel, uint64_t hash, int depth, uint8_t *p0,
                          uint32_t size0, uint8_t *p1, uint32_t size1);
static uint64_t levels_f1(int *fuel, uint64_t hash, int depth, uint8_t *p0,
                          uint32_t size0, uint8_t *p1, uint32_t size1);
static NOINLINE uint64_t levels_f0(int *fuel, uint64_t hash, int depth,
                                   uint8_t *p0, uint32_t size0, uint8_t *p1,
                                   uint32_t size1) {
  {
    const uint32_t n2 = 1 + (uint32_t)(hash >> 30) % 7;
    uint8_t *a1 = __builtin_alloca_with_align(n2 * sizeof(uint8_t), 8 * 32);
    for (uint32_t i = 0; i < n2; i++)
      a1[i] = hash >> i;
    {
      const uint32_t n4 = 1 + (uint32_t)(hash >> 4) % 7;
      uint8_t *a3 = __builtin_alloca(n4 * sizeof(uint8_t));
      for (uint32_t i = 0; i < n4; i++)
        a3[i] = hash >> i;
      {
        const uint32_t n6 = 1 + (uint32_t)(hash >> 28) % 7;
        _Alignas(256) uint64_t a5[n6];
        paint(a5, n6 * sizeof(uint64_t), hash);
        if (depth > 0 && --*fuel > 0) {
          uint64_t result =
              levels_f1(fuel, hash, depth - 1, (uint8_t *)p1, size1,
                        (uint8_t *)a5, n6 * sizeof(uint64_t));
          hash = mix(hash, result);
        }
        hash = mix(hash,
                   survey(a5, n6 * sizeof(uint64_t)) + misalignment(a5, 256));
      }
      {
        const uint32_t n8 = 1 + (uint32_t)(hash >> 26) % 7;
        uint64_t *a7 = __builtin_alloca(n8 * sizeof(uint64_t));
        paint(a7, n8 * sizeof(uint64_t), hash);
        if (depth > 0 && --*fuel > 0) {
          uint64_t result = levels_f1(fuel, hash, depth - 1, (uint8_t *)p0,
                                      size0, (uint8_t *)p1, size1);
          hash = mix(hash, result);
        }
        hash = mix(hash, survey(a7, n8 * sizeof(uint64_t)) +
                             misalignment(a7, sizeof(uint64_t)));
      }
      hash = mix(hash, a3[(uint32_t)(hash >> 7) % n4]);
    }
    if ((uint32_t)(hash >> 31) % 3 == 0)
      return (uint64_t)hash;
    hash = mix(hash, a1[(uint32_t)(hash >> 6) % n2]);
  }
  {
    const uint32_t n10 = 1 + (uint32_t)(hash >> 19) % 7;
    _Alignas(256) uint8_t a9[n10];
    paint(a9, n10 * sizeof(uint8_t), hash);
    if ((uint32_t)(hash >> 30) % 3 == 0)
      return (uint64_t)hash;
    for (int i11 = 1 + (uint32_t)(hash >> 28) % 3; i11; i11--) {
      {
        const uint32_t n13 = 7;
        _Alignas(64) uint64_t a12[7];
        paint(a12, n13 * sizeof(uint64_t), hash);
        if ((uint32_t)(hash >> 22) % 3 == 0)
          continue;
        hash = mix(hash,
                   survey(a12, n13 * sizeof(uint64_t)) + misalignment(a12, 64));
      }
    }
    hash = mix(hash, survey(a9, n10 * sizeof(uint8_t)) + misalignment(a9, 256));
  }
  if (depth > 0 && --*fuel > 0) {
    uint64_t result = levels_f1(fuel, hash, depth - 1, (uint8_t *)p0, size0,
                                (uint8_t *)p0, size0);
    hash = mix(hash, result);
  }
  return (uint64_t)hash;
}
static uint64_t levels_f1(int *fuel, uint64_t hash, int depth, uint8_t *p0,
                          uint32_t size0, uint8_t *p1, uint32_t size1) {
  if (depth > 0 && --*fuel > 0) {
    uint64_t result = levels_f1(fuel, hash, depth - 1, (uint8_t *)p0, size0,
                                (uint8_t *)p0, size0);
    hash = mix(hash, result);
  }
  {
    void *b14[3];
    uint32_t n15 = (uint32_t)(hash >> 7) % 20;
    for (int i = 0; i < 3; i++)
      paint(b14[i] = __builtin_alloca(n15 + i), n15 + i, hash + i);
    if ((uint32_t)(hash >> 7) % 2) {
      {
        const uint32_t n17 = 1 + (uint32_t)(hash >> 27) % 7;
        uint64_t *a16 =
            __builtin_alloca_with_align(n17 * sizeof(uint64_t), 8 * 32);
        paint(a16, n17 * sizeof(uint64_t), hash);
        if (depth > 0 && --*fuel > 0) {
          uint64_t result = levels_f1(fuel, hash, depth - 1, (uint8_t *)a16,
                                      n17 * sizeof(uint64_t), (uint8_t *)a16,
                                      n17 * sizeof(uint64_t));
          hash = mix(hash, result);
        }
        hash = mix(hash,
                   survey(a16, n17 * sizeof(uint64_t)) + misalignment(a16, 32));
      }
      {
        uint32_t v18 = (uint32_t)hash;
        hash = mix(hash, v18);
        hash = mix(hash, v18);
      }
    } else {
      {
        const uint32_t n20 = 1 + (uint32_t)(hash >> 11) % 7;
        uint8_t *a19 =
            __builtin_alloca_with_align(n20 * sizeof(uint8_t), 8 * 256);
        paint(a19, n20 * sizeof(uint8_t), hash);
        if ((uint32_t)(hash >> 0) % 3 == 0)
          return (uint64_t)hash;
        hash = mix(hash,
                   survey(a19, n20 * sizeof(uint8_t)) + misalignment(a19, 256));
      }
    }
    for (int i = 0; i < 3; i++)
      hash = mix(hash, survey(b14[i], n15 + i));
  }
  if (depth > 0 && --*fuel > 0) {
    uint64_t result = levels_f1(fuel, hash, depth - 1, (uint8_t *)p0, size0,
                                (uint8_t *)p0, size0);
    hash = mix(hash, result);
  }
  return (uint64_t)hash;
}

static uint64_t levels_thread(uint64_t hash) {
  hash = mix(hash, 3673508183);
  int depth = 1 + (uint32_t)(hash >> 12) % 60, left = 66, *fuel = &left;
  uint8_t own[5];
  paint(own, sizeof own, hash);

  if (depth > 0 && --*fuel > 0) {
    uint64_t result = levels_f0(fuel, hash, depth - 1, (uint8_t *)own,
                                sizeof own, (uint8_t *)own, sizeof own);
    hash = mix(hash, result);
  }
  return mix(hash, survey(own, sizeof own));
}
KERNEL(levels)
