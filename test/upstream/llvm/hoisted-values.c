// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Many paths of a recursion bring addresses in the frame to one block.
// frames.py made this program. Nearly any change to it hides the fault.
//
// RUN: %run-kernels -O3
// FAULT: gpusim|FAILED

#include "kernels.h"
#include "support.h"

struct merged_value {
  double m0[1];
  uint16_t m1[3];
};
static uint64_t merged_f0(int *fuel, uint64_t hash, int depth, uint8_t *p0,
                          uint32_t size0);
static uint64_t merged_f1(int *fuel, uint64_t hash, int depth, uint8_t *p0,
                          uint32_t size0);
static uint64_t merged_f2(int *fuel, uint64_t hash, int depth, uint8_t *p0,
                          uint32_t size0);
static uint16_t merged_f3(int *fuel, uint64_t hash, int depth, double p0);
static NOINLINE uint64_t merged_f0(int *fuel, uint64_t hash, int depth,
                                   uint8_t *p0, uint32_t size0) {
  if (depth > 0 && --*fuel > 0) {
    uint64_t result = merged_f1(fuel, hash, depth - 1, (uint8_t *)p0, size0);
    hash = mix(hash, result);
  }
  {
    const uint32_t n2 = 1 + (uint32_t)(hash >> 31) % 7;
    _Alignas(256) uint32_t a1[n2];
    paint(a1, n2 * sizeof(uint32_t), hash);
    {
      const uint32_t n4 = 1 + (uint32_t)(hash >> 21) % 7;
      uint64_t *a3 = __builtin_alloca(n4 * sizeof(uint64_t));
      for (uint32_t i = 0; i < n4; i++)
        a3[i] = hash >> i;
      hash = mix(hash, survey(p0, size0));
      paint(p0, size0, hash);
      {
        uint64_t v5 = (uint64_t)hash;
        hash = mix(hash, survey(a1, n2 * sizeof(uint32_t)));
        paint(a1, n2 * sizeof(uint32_t), hash);
        hash = mix(hash, v5);
      }
      hash = mix(hash, a3[(uint32_t)(hash >> 10) % n4]);
    }
    hash = mix(hash, survey(a1, n2 * sizeof(uint32_t)) + misalignment(a1, 256));
  }
  {
    const uint32_t n7 = 1 + (uint32_t)(hash >> 4) % 7;
    _Alignas(256) uint8_t a6[1 + (uint32_t)(hash >> 11) % 2][n7];
    paint(a6, sizeof a6, hash);
    {
      double v8 = (double)((uint32_t)(hash >> 24) % 1000003 % 65521);
      {
        float v9 = (float)((uint32_t)(hash >> 24) % 1000003 % 65521);
        if ((uint32_t)(hash >> 29) % 3 == 0)
          return (uint64_t)hash;
        hash = mix(hash, v9);
      }
      hash = mix(hash, v8);
    }
    {
      const uint32_t n11 = 1 + (uint32_t)(hash >> 26) % 7;
      uint8_t a10[n11];
      paint(a10, n11 * sizeof(uint8_t), hash);
      {
        const uint32_t n13 = 1 + (uint32_t)(hash >> 22) % 7;
        uint64_t *a12 =
            __builtin_alloca_with_align(n13 * sizeof(uint64_t), 8 * 64);
        paint(a12, n13 * sizeof(uint64_t), hash);
        if (depth > 0 && --*fuel > 0) {
          uint64_t result = merged_f1(fuel, hash, depth - 1, (uint8_t *)a12,
                                      n13 * sizeof(uint64_t));
          hash = mix(hash, result);
        }
        hash = mix(hash,
                   survey(a12, n13 * sizeof(uint64_t)) + misalignment(a12, 64));
      }
      hash = mix(hash, survey(a10, n11 * sizeof(uint8_t)) +
                           misalignment(a10, sizeof(uint8_t)));
    }
    hash = mix(hash, survey(a6, sizeof a6) + misalignment(a6, 256));
  }
  if (depth > 0 && --*fuel > 0) {
    uint64_t result = merged_f2(fuel, hash, depth - 1, (uint8_t *)p0, size0);
    hash = mix(hash, result);
  }
  return (uint64_t)hash;
}
static NOINLINE uint64_t merged_f1(int *fuel, uint64_t hash, int depth,
                                   uint8_t *p0, uint32_t size0) {
  {
    const uint32_t n15 = 1 + (uint32_t)(hash >> 17) % 7;
    uint32_t a14[n15];
    paint(a14, n15 * sizeof(uint32_t), hash);
    {
      const uint32_t n17 = 1 + (uint32_t)(hash >> 25) % 7;
      uint8_t *a16 =
          __builtin_alloca_with_align(n17 * sizeof(uint8_t), 8 * 256);
      for (uint32_t i = 0; i < n17; i++)
        a16[i] = hash >> i;
      for (int i18 = 1 + (uint32_t)(hash >> 29) % 3; i18; i18--) {
        if (depth > 0 && --*fuel > 0) {
          uint64_t result = merged_f0(fuel, hash, depth - 1, (uint8_t *)a14,
                                      n15 * sizeof(uint32_t));
          hash = mix(hash, result);
        }
      }
      hash = mix(hash, a16[(uint32_t)(hash >> 4) % n17]);
    }
    hash = mix(hash, survey(a14, n15 * sizeof(uint32_t)) +
                         misalignment(a14, sizeof(uint32_t)));
  }
  {
    const uint32_t n20 = 7;
    _Alignas(256) uint32_t a19[7];
    paint(a19, n20 * sizeof(uint32_t), hash);
    {
      const uint32_t n22 = 1 + (uint32_t)(hash >> 8) % 7;
      uint32_t *a21 =
          __builtin_alloca_with_align(n22 * sizeof(uint32_t), 8 * 32);
      paint(a21, n22 * sizeof(uint32_t), hash);
      {
        const uint32_t n24 = 1 + (uint32_t)(hash >> 18) % 7;
        uint64_t *a23 = __builtin_alloca(n24 * sizeof(uint64_t));
        paint(a23, n24 * sizeof(uint64_t), hash);
        if ((uint32_t)(hash >> 10) % 3 == 0)
          return (uint64_t)hash;
        hash = mix(hash, survey(a23, n24 * sizeof(uint64_t)) +
                             misalignment(a23, sizeof(uint64_t)));
      }
      {
        const uint32_t n26 = 1 + (uint32_t)(hash >> 12) % 7;
        uint8_t a25[n26];
        paint(a25, n26 * sizeof(uint8_t), hash);
        if (depth > 0 && --*fuel > 0) {
          uint16_t result =
              merged_f3(fuel, hash, depth - 1,
                        (double)((uint32_t)(hash >> 6) % 1000003 % 65521));
          hash = mix(hash, result);
        }
        hash = mix(hash, survey(a25, n26 * sizeof(uint8_t)) +
                             misalignment(a25, sizeof(uint8_t)));
      }
      hash = mix(hash,
                 survey(a21, n22 * sizeof(uint32_t)) + misalignment(a21, 32));
    }
    hash =
        mix(hash, survey(a19, n20 * sizeof(uint32_t)) + misalignment(a19, 256));
  }
  if (depth > 0 && --*fuel > 0) {
    uint64_t result = merged_f1(fuel, hash, depth - 1, (uint8_t *)p0, size0);
    hash = mix(hash, result);
  }
  return (uint64_t)hash;
}
static NOINLINE uint64_t merged_f2(int *fuel, uint64_t hash, int depth,
                                   uint8_t *p0, uint32_t size0) {
  {
    const uint32_t n28 = 1 + (uint32_t)(hash >> 4) % 7;
    _Alignas(256) uint8_t a27[n28];
    paint(a27, n28 * sizeof(uint8_t), hash);
    {
      const uint32_t n30 = 1 + (uint32_t)(hash >> 21) % 7;
      uint8_t *a29 = __builtin_alloca_with_align(n30 * sizeof(uint8_t), 8 * 32);
      for (uint32_t i = 0; i < n30; i++)
        a29[i] = hash >> i;
      if ((uint32_t)(hash >> 15) % 3 == 0)
        return (uint64_t)hash;
      hash = mix(hash, a29[(uint32_t)(hash >> 27) % n30]);
    }
    if ((uint32_t)(hash >> 17) % 2) {
      {
        double v31 = (double)((uint32_t)(hash >> 25) % 1000003 % 65521);
        if (depth > 0 && --*fuel > 0) {
          uint64_t result = merged_f2(fuel, hash, depth - 1, (uint8_t *)a27,
                                      n28 * sizeof(uint8_t));
          hash = mix(hash, result);
        }
        hash = mix(hash, v31);
      }
    } else {
      if ((uint32_t)(hash >> 1) % 2) {
        hash = mix(hash, survey(a27, n28 * sizeof(uint8_t)));
        paint(a27, n28 * sizeof(uint8_t), hash);
      } else {
        if (depth > 0 && --*fuel > 0) {
          return merged_f1(fuel, hash, depth - 1, (uint8_t *)a27,
                           n28 * sizeof(uint8_t));
        }
      }
    }
    hash =
        mix(hash, survey(a27, n28 * sizeof(uint8_t)) + misalignment(a27, 256));
  }
  {
    const uint32_t n33 = 1 + (uint32_t)(hash >> 25) % 7;
    _Alignas(256) uint32_t a32[n33];
    for (uint32_t i = 0; i < n33; i++)
      a32[i] = hash >> i;
    for (int i34 = 1 + (uint32_t)(hash >> 4) % 3; i34; i34--) {
      {
        const uint32_t n36 = 1 + (uint32_t)(hash >> 11) % 7;
        uint8_t *a35 = __builtin_alloca(n36 * sizeof(uint8_t));
        for (uint32_t i = 0; i < n36; i++)
          a35[i] = hash >> i;
        if (depth > 0 && --*fuel > 0) {
          uint16_t result =
              merged_f3(fuel, hash, depth - 1,
                        (double)((uint32_t)(hash >> 2) % 1000003 % 65521));
          hash = mix(hash, result);
        }
        hash = mix(hash, a35[(uint32_t)(hash >> 4) % n36]);
      }
    }
    hash = mix(hash, a32[(uint32_t)(hash >> 30) % n33]);
  }
  {
    const uint32_t n38 = 1;
    uint8_t a37[1];
    paint(a37, n38 * sizeof(uint8_t), hash);
    if (depth > 0 && --*fuel > 0) {
      uint16_t result =
          merged_f3(fuel, hash, depth - 1,
                    (double)((uint32_t)(hash >> 26) % 1000003 % 65521));
      hash = mix(hash, result);
    }
    {
      const uint32_t n40 = 1 + (uint32_t)(hash >> 29) % 7;
      uint32_t *a39 =
          __builtin_alloca_with_align(n40 * sizeof(uint32_t), 8 * 32);
      paint(a39, n40 * sizeof(uint32_t), hash);
      {
        const uint32_t n42 = 1 + (uint32_t)(hash >> 21) % 7;
        uint8_t a41[1 + (uint32_t)(hash >> 21) % 2][n42];
        paint(a41, sizeof a41, hash);
        if (depth > 0 && --*fuel > 0) {
          uint64_t result =
              merged_f1(fuel, hash, depth - 1, (uint8_t *)p0, size0);
          hash = mix(hash, result);
        }
        hash = mix(hash, survey(a41, sizeof a41) +
                             misalignment(a41, sizeof(uint8_t)));
      }
      hash = mix(hash,
                 survey(a39, n40 * sizeof(uint32_t)) + misalignment(a39, 32));
    }
    hash = mix(hash, survey(a37, n38 * sizeof(uint8_t)) +
                         misalignment(a37, sizeof(uint8_t)));
  }
  if (depth > 0 && --*fuel > 0) {
    uint64_t result = merged_f2(fuel, hash, depth - 1, (uint8_t *)p0, size0);
    hash = mix(hash, result);
  }
  return (uint64_t)hash;
}
static NOINLINE uint16_t merged_f3(int *fuel, uint64_t hash, int depth,
                                   double p0) {
  {
    uint64_t v43 = (uint64_t)hash;
    for (int i44 = 1 + (uint32_t)(hash >> 30) % 3; i44; i44--) {
      {
        const uint32_t n46 = 1 + (uint32_t)(hash >> 19) % 7;
        uint8_t a45[n46];
        paint(a45, n46 * sizeof(uint8_t), hash);
        if (depth > 0 && --*fuel > 0) {
          return merged_f3(fuel, hash, depth - 1,
                           (double)((uint32_t)(hash >> 24) % 1000003 % 65521));
        }
        hash = mix(hash, survey(a45, n46 * sizeof(uint8_t)) +
                             misalignment(a45, sizeof(uint8_t)));
      }
      {
        const uint32_t n48 = 5;
        uint32_t a47[5];
        paint(a47, n48 * sizeof(uint32_t), hash);
        if (depth > 0 && --*fuel > 0) {
          uint64_t result = merged_f2(fuel, hash, depth - 1, (uint8_t *)a47,
                                      n48 * sizeof(uint32_t));
          hash = mix(hash, result);
        }
        hash = mix(hash, survey(a47, n48 * sizeof(uint32_t)) +
                             misalignment(a47, sizeof(uint32_t)));
      }
    }
    hash = mix(hash, v43);
  }
  {
    const uint32_t n50 = 5;
    uint8_t a49[5];
    paint(a49, n50 * sizeof(uint8_t), hash);
    {
      double v51 = (double)((uint32_t)(hash >> 10) % 1000003 % 65521);
      if ((uint32_t)(hash >> 3) % 2) {
        if ((uint32_t)(hash >> 5) % 3 == 0)
          return (uint16_t)hash;
      } else {
        if ((uint32_t)(hash >> 5) % 3 == 0)
          return (uint16_t)hash;
      }
      hash = mix(hash, v51);
    }
    {
      const uint32_t n53 = 1 + (uint32_t)(hash >> 2) % 7;
      _Alignas(64) uint64_t a52[n53];
      paint(a52, n53 * sizeof(uint64_t), hash);
      for (int i54 = 1 + (uint32_t)(hash >> 10) % 3; i54; i54--) {
        if (depth > 0 && --*fuel > 0) {
          uint64_t result = merged_f2(fuel, hash, depth - 1, (uint8_t *)a49,
                                      n50 * sizeof(uint8_t));
          hash = mix(hash, result);
        }
      }
      hash = mix(hash,
                 survey(a52, n53 * sizeof(uint64_t)) + misalignment(a52, 64));
    }
    hash = mix(hash, survey(a49, n50 * sizeof(uint8_t)) +
                         misalignment(a49, sizeof(uint8_t)));
  }
  if (depth > 0 && --*fuel > 0) {
    uint64_t result = merged_f0(fuel, hash, depth - 1, (uint8_t *)0, 0);
    hash = mix(hash, result);
  }
  hash = mix(hash, p0);
  return (uint16_t)hash;
}

static uint64_t merged_thread(uint64_t hash) {
  hash = mix(hash, 3286190719);
  int depth = 1 + (uint32_t)(hash >> 27) % 5, left = 11, *fuel = &left;
  uint8_t own[5];
  paint(own, sizeof own, hash);

  if (depth > 0 && --*fuel > 0) {
    uint64_t result =
        merged_f0(fuel, hash, depth - 1, (uint8_t *)own, sizeof own);
    hash = mix(hash, result);
  }
  return mix(hash, survey(own, sizeof own));
}
KERNEL(merged)
