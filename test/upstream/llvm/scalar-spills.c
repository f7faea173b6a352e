// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Scalar registers are spilled across calls.
// frames.py made this program. Nearly any change to it hides the fault.
//
// RUN: %run-kernels -O0
// FAULT: gpusim|FAILED

#include "kernels.h"
#include "support.h"

struct spills_value {
  float m0[1];
  float m1[1];
  double m2[9];
};
static double spills_f0(int *fuel, uint64_t hash, int depth, uint8_t *p0,
                        uint32_t size0);
static double spills_f1(int *fuel, uint64_t hash, int depth, uint8_t *p0,
                        uint32_t size0);
static double spills_f0(int *fuel, uint64_t hash, int depth, uint8_t *p0,
                        uint32_t size0) {
  if (depth > 0 && --*fuel > 0) {
    double (*volatile callee)(int *fuel, uint64_t hash, int depth, uint8_t *p0,
                              uint32_t size0) =
        (uint32_t)(hash >> 28) % 2 ? spills_f0 : spills_f1;
    double result = callee(fuel, hash, depth - 1, (uint8_t *)p0, size0);
    hash = mix(hash, result);
  }
  {
    uint32_t v1 = (uint32_t)hash;
    {
      const uint32_t n3 = 1 + (uint32_t)(hash >> 25) % 7;
      uint8_t a2[n3];
      paint(a2, n3 * sizeof(uint8_t), hash);
      if ((uint32_t)(hash >> 30) % 2) {
        if ((uint32_t)(hash >> 1) % 3 == 0)
          return (double)((uint32_t)(hash >> 25) % 1000003 % 65521);
      } else {
        if (depth > 0 && --*fuel > 0) {
          double result = spills_f1(fuel, hash, depth - 1, (uint8_t *)a2,
                                    n3 * sizeof(uint8_t));
          hash = mix(hash, result);
        }
      }
      hash = mix(hash, survey(a2, n3 * sizeof(uint8_t)));
      paint(a2, n3 * sizeof(uint8_t), hash);
      hash = mix(hash, survey(a2, n3 * sizeof(uint8_t)) +
                           misalignment(a2, sizeof(uint8_t)));
    }
    {
      double v4 = (double)((uint32_t)(hash >> 11) % 1000003 % 65521);
      for (int i5 = 1 + (uint32_t)(hash >> 27) % 3; i5; i5--) {
        if ((uint32_t)(hash >> 1) % 3 == 0)
          return (double)((uint32_t)(hash >> 25) % 1000003 % 65521);
      }
      hash = mix(hash, v4);
    }
    hash = mix(hash, v1);
  }
  if (depth > 0 && --*fuel > 0) {
    double (*volatile callee)(int *fuel, uint64_t hash, int depth, uint8_t *p0,
                              uint32_t size0) =
        (uint32_t)(hash >> 6) % 2 ? spills_f1 : spills_f0;
    double result = callee(fuel, hash, depth - 1, (uint8_t *)p0, size0);
    hash = mix(hash, result);
  }
  return (double)((uint32_t)(hash >> 25) % 1000003 % 65521);
}
static double spills_f1(int *fuel, uint64_t hash, int depth, uint8_t *p0,
                        uint32_t size0) {
  if (depth > 0 && --*fuel > 0) {
    double (*volatile callee)(int *fuel, uint64_t hash, int depth, uint8_t *p0,
                              uint32_t size0) =
        (uint32_t)(hash >> 3) % 2 ? spills_f1 : spills_f1;
    double result = callee(fuel, hash, depth - 1, (uint8_t *)p0, size0);
    hash = mix(hash, result);
  }
  {
    uint64_t v6 = (uint64_t)hash;
    {
      const uint32_t n8 = 257 + (uint32_t)(hash >> 15) % 7;
      uint64_t a7[n8];
      paint(a7, n8 * sizeof(uint64_t), hash);
      for (int i9 = 1 + (uint32_t)(hash >> 23) % 3; i9; i9--) {
        if (depth > 0 && --*fuel > 0) {
          double result =
              spills_f0(fuel, hash, depth - 1, (uint8_t *)p0, size0);
          hash = mix(hash, result);
        }
      }
      hash = mix(hash, survey(a7, n8 * sizeof(uint64_t)) +
                           misalignment(a7, sizeof(uint64_t)));
    }
    {
      const uint32_t n11 = 1 + (uint32_t)(hash >> 15) % 7;
      uint8_t a10[n11];
      for (uint32_t i = 0; i < n11; i++)
        a10[i] = hash >> i;
      hash = mix(hash, v6);
      if (depth > 0 && --*fuel > 0) {
        double result = spills_f1(fuel, hash, depth - 1, (uint8_t *)p0, size0);
        hash = mix(hash, result);
      }
      hash = mix(hash, a10[(uint32_t)(hash >> 14) % n11]);
    }
    hash = mix(hash, v6);
  }
  if ((uint32_t)(hash >> 31) % 2) {
    {
      float v12 = (float)((uint32_t)(hash >> 28) % 1000003 % 65521);
      {
        const uint32_t n14 = 1 + (uint32_t)(hash >> 17) % 7;
        uint32_t a13[n14];
        paint(a13, n14 * sizeof(uint32_t), hash);
        if (depth > 0 && --*fuel > 0) {
          double result =
              spills_f1(fuel, hash, depth - 1, (uint8_t *)p0, size0);
          hash = mix(hash, result);
        }
        hash = mix(hash, survey(a13, n14 * sizeof(uint32_t)) +
                             misalignment(a13, sizeof(uint32_t)));
      }
      if (depth > 0 && --*fuel > 0) {
        double result = spills_f0(fuel, hash, depth - 1, (uint8_t *)p0, size0);
        hash = mix(hash, result);
      }
      hash = mix(hash, v12);
    }
    {
      const uint32_t n16 = 1 + (uint32_t)(hash >> 16) % 7;
      uint64_t a15[n16];
      paint(a15, n16 * sizeof(uint64_t), hash);
      {
        uint16_t v17 = (uint16_t)hash;
        if (depth > 0 && --*fuel > 0) {
          double result = spills_f1(fuel, hash, depth - 1, (uint8_t *)a15,
                                    n16 * sizeof(uint64_t));
          hash = mix(hash, result);
        }
        hash = mix(hash, v17);
      }
      hash = mix(hash, survey(a15, n16 * sizeof(uint64_t)) +
                           misalignment(a15, sizeof(uint64_t)));
    }
  } else {
    if ((uint32_t)(hash >> 1) % 3 == 0)
      return (double)((uint32_t)(hash >> 11) % 1000003 % 65521);
  }
  if (depth > 0 && --*fuel > 0) {
    double result = spills_f0(fuel, hash, depth - 1, (uint8_t *)p0, size0);
    hash = mix(hash, result);
  }
  return (double)((uint32_t)(hash >> 11) % 1000003 % 65521);
}

static uint64_t spills_thread(uint64_t hash) {
  hash = mix(hash, 1629816968);
  int depth = 1 + (uint32_t)(hash >> 6) % 5, left = 11, *fuel = &left;
  uint8_t own[5];
  paint(own, sizeof own, hash);

  if (depth > 0 && --*fuel > 0) {
    double result =
        spills_f0(fuel, hash, depth - 1, (uint8_t *)own, sizeof own);
    hash = mix(hash, result);
  }
  return mix(hash, survey(own, sizeof own));
}
KERNEL(spills)
