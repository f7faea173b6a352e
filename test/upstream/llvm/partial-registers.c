// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A recursion restores several values with one wide load, and uses only some.
// frames.py made this program. Nearly any change to it hides the fault.
//
// REQUIRES: amdgcn
// RUN: env SIMULATED_ARCH=gfx1100 %run-kernels -O2 -mllvm -verify-misched
// FAULT: No live subrange at use

#include "kernels.h"
#include "support.h"

// Features: aligned alloca goto large pointer recursion vla
struct partial_value {
  uint8_t m0[1];
  uint16_t m1[1];
};
#pragma omp declare target
static uint64_t partial_f0(int *fuel, uint64_t hash, int depth, uint8_t *p0,
                           uint32_t size0, uint16_t p1, uint16_t p2);
static uint64_t partial_f1(int *fuel, uint64_t hash, int depth, uint8_t *p0,
                           uint32_t size0, uint16_t p1, uint16_t p2);
static uint64_t partial_f2(int *fuel, uint64_t hash, int depth, uint8_t *p0,
                           uint32_t size0, uint16_t p1, uint16_t p2);
static uint64_t partial_f0(int *fuel, uint64_t hash, int depth, uint8_t *p0,
                           uint32_t size0, uint16_t p1, uint16_t p2) {
  for (int i1 = 1 + (uint32_t)(hash >> 15) % 3; i1; i1--) {
    {
      int trips3 = 0;
    label2:;
      const uint32_t n5 = 1 + (uint32_t)(hash >> 19) % 7;
      uint64_t a4[n5];
      for (uint32_t i = 0; i < n5; i++)
        a4[i] = hash >> i;
      for (int i6 = 1 + (uint32_t)(hash >> 27) % 3; i6; i6--) {
        if (depth > 0 && --*fuel > 0) {
          uint64_t (*volatile callee)(int *fuel, uint64_t hash, int depth,
                                      uint8_t *p0, uint32_t size0, uint16_t p1,
                                      uint16_t p2) =
              (uint32_t)(hash >> 22) % 2 ? partial_f0 : partial_f0;
          uint64_t result = callee(fuel, hash, depth - 1, (uint8_t *)p0, size0,
                                   (uint16_t)hash, (uint16_t)hash);
          hash = mix(hash, result);
        }
      }
      if ((uint32_t)(hash >> 12) % 2) {
        if (depth > 0 && --*fuel > 0) {
          uint64_t result = partial_f1(fuel, hash, depth - 1, (uint8_t *)p0,
                                       size0, (uint16_t)hash, (uint16_t)hash);
          hash = mix(hash, result);
        }
      } else {
        if (depth > 0 && --*fuel > 0) {
          uint64_t result = partial_f0(fuel, hash, depth - 1, (uint8_t *)p0,
                                       size0, (uint16_t)hash, (uint16_t)hash);
          hash = mix(hash, result);
        }
      }
      hash = mix(hash, a4[(uint32_t)(hash >> 20) % n5]);
      {
        if (++trips3 < 3)
          goto label2;
      }
    }
    if (depth > 0 && --*fuel > 0) {
      uint64_t result = partial_f1(fuel, hash, depth - 1, (uint8_t *)p0, size0,
                                   (uint16_t)hash, (uint16_t)hash);
      hash = mix(hash, result);
    }
  }
  if (depth > 0 && --*fuel > 0) {
    uint64_t (*volatile callee)(int *fuel, uint64_t hash, int depth,
                                uint8_t *p0, uint32_t size0, uint16_t p1,
                                uint16_t p2) =
        (uint32_t)(hash >> 11) % 2 ? partial_f1 : partial_f1;
    uint64_t result = callee(fuel, hash, depth - 1, (uint8_t *)p0, size0,
                             (uint16_t)hash, (uint16_t)hash);
    hash = mix(hash, result);
  }
  {
    const uint32_t n8 = 1 + (uint32_t)(hash >> 27) % 7;
    uint8_t *a7 = __builtin_alloca_with_align(n8 * sizeof(uint8_t), 8 * 64);
    for (uint32_t i = 0; i < n8; i++)
      a7[i] = hash >> i;
    hash = mix(hash, survey(p0, size0));
    paint(p0, size0, hash);
    {
      const uint32_t n10 = 1 + (uint32_t)(hash >> 9) % 7;
      uint64_t *a9 =
          __builtin_alloca_with_align(n10 * sizeof(uint64_t), 8 * 64);
      for (uint32_t i = 0; i < n10; i++)
        a9[i] = hash >> i;
      {
        const uint32_t n12 = 1 + (uint32_t)(hash >> 23) % 7;
        uint8_t a11[n12];
        paint(a11, n12 * sizeof(uint8_t), hash);
        if (depth > 0 && --*fuel > 0) {
          uint64_t (*volatile callee)(int *fuel, uint64_t hash, int depth,
                                      uint8_t *p0, uint32_t size0, uint16_t p1,
                                      uint16_t p2) =
              (uint32_t)(hash >> 14) % 2 ? partial_f0 : partial_f2;
          uint64_t result = callee(fuel, hash, depth - 1, (uint8_t *)p0, size0,
                                   (uint16_t)hash, (uint16_t)hash);
          hash = mix(hash, result);
        }
        hash = mix(hash, survey(a11, n12 * sizeof(uint8_t)) +
                             misalignment(a11, sizeof(uint8_t)));
      }
      {
        double v13 = (double)((uint32_t)(hash >> 1) % 1000003 % 65521);
        if (depth > 0 && --*fuel > 0) {
          uint64_t (*volatile callee)(int *fuel, uint64_t hash, int depth,
                                      uint8_t *p0, uint32_t size0, uint16_t p1,
                                      uint16_t p2) =
              (uint32_t)(hash >> 17) % 2 ? partial_f1 : partial_f1;
          uint64_t result = callee(fuel, hash, depth - 1, (uint8_t *)p0, size0,
                                   (uint16_t)hash, (uint16_t)hash);
          hash = mix(hash, result);
        }
        hash = mix(hash, v13);
      }
      hash = mix(hash, a9[(uint32_t)(hash >> 11) % n10]);
    }
    hash = mix(hash, a7[(uint32_t)(hash >> 14) % n8]);
  }
  if (depth > 0 && --*fuel > 0) {
    uint64_t (*volatile callee)(int *fuel, uint64_t hash, int depth,
                                uint8_t *p0, uint32_t size0, uint16_t p1,
                                uint16_t p2) =
        (uint32_t)(hash >> 0) % 2 ? partial_f1 : partial_f1;
    uint64_t result = callee(fuel, hash, depth - 1, (uint8_t *)p0, size0,
                             (uint16_t)hash, (uint16_t)hash);
    hash = mix(hash, result);
  }
  hash = mix(hash, p1);
  hash = mix(hash, p2);
  return (uint64_t)hash;
}
static NOINLINE uint64_t partial_f1(int *fuel, uint64_t hash, int depth,
                                    uint8_t *p0, uint32_t size0, uint16_t p1,
                                    uint16_t p2) {
  if ((uint32_t)(hash >> 30) % 2) {
    {
      const uint32_t n15 = 1 + (uint32_t)(hash >> 5) % 7;
      uint8_t *a14 = __builtin_alloca(n15 * sizeof(uint8_t));
      for (uint32_t i = 0; i < n15; i++)
        a14[i] = hash >> i;
      {
        uint16_t v16 = (uint16_t)hash;
        if (depth > 0 && --*fuel > 0) {
          uint64_t result = partial_f0(fuel, hash, depth - 1, (uint8_t *)p0,
                                       size0, (uint16_t)hash, (uint16_t)hash);
          hash = mix(hash, result);
        }
        hash = mix(hash, v16);
      }
      hash = mix(hash, a14[(uint32_t)(hash >> 12) % n15]);
    }
    {
      const uint32_t n18 = 257 + (uint32_t)(hash >> 21) % 7;
      _Alignas(64) uint32_t a17[n18];
      paint(a17, n18 * sizeof(uint32_t), hash);
      {
        const uint32_t n20 = 1 + (uint32_t)(hash >> 23) % 7;
        uint8_t *a19 = __builtin_alloca(n20 * sizeof(uint8_t));
        for (uint32_t i = 0; i < n20; i++)
          a19[i] = hash >> i;
        hash = mix(hash, survey(a17, n18 * sizeof(uint32_t)));
        paint(a17, n18 * sizeof(uint32_t), hash);
        hash = mix(hash, a19[(uint32_t)(hash >> 21) % n20]);
      }
      {
        int trips22 = 0;
      label21:;
        const uint32_t n24 = 130 + (uint32_t)(hash >> 12) % 7;
        uint8_t a23[n24];
        paint(a23, n24 * sizeof(uint8_t), hash);
        if ((uint32_t)(hash >> 6) % 3 == 0)
          return (uint64_t)hash;
        hash = mix(hash, survey(a23, n24 * sizeof(uint8_t)) +
                             misalignment(a23, sizeof(uint8_t)));
        {
          if (++trips22 < 3)
            goto label21;
        }
      }
      hash = mix(hash,
                 survey(a17, n18 * sizeof(uint32_t)) + misalignment(a17, 64));
    }
  } else {
    {
      const uint32_t n26 = 130 + (uint32_t)(hash >> 24) % 7;
      uint8_t *a25 = __builtin_alloca_with_align(n26 * sizeof(uint8_t), 8 * 64);
      paint(a25, n26 * sizeof(uint8_t), hash);
      {
        uint64_t v27 = (uint64_t)hash;
        if (depth > 0 && --*fuel > 0) {
          uint64_t (*volatile callee)(int *fuel, uint64_t hash, int depth,
                                      uint8_t *p0, uint32_t size0, uint16_t p1,
                                      uint16_t p2) =
              (uint32_t)(hash >> 13) % 2 ? partial_f1 : partial_f2;
          uint64_t result =
              callee(fuel, hash, depth - 1, (uint8_t *)a25,
                     n26 * sizeof(uint8_t), (uint16_t)hash, (uint16_t)hash);
          hash = mix(hash, result);
        }
        hash = mix(hash, v27);
      }
      hash =
          mix(hash, survey(a25, n26 * sizeof(uint8_t)) + misalignment(a25, 64));
    }
    {
      const uint32_t n29 = 1 + (uint32_t)(hash >> 15) % 7;
      uint8_t a28[n29];
      paint(a28, n29 * sizeof(uint8_t), hash);
      hash = mix(hash, p2);
      hash = mix(hash, survey(a28, n29 * sizeof(uint8_t)) +
                           misalignment(a28, sizeof(uint8_t)));
    }
  }
  if (depth > 0 && --*fuel > 0) {
    uint64_t result = partial_f2(fuel, hash, depth - 1, (uint8_t *)p0, size0,
                                 (uint16_t)hash, (uint16_t)hash);
    hash = mix(hash, result);
  }
  {
    const uint32_t n31 = 1 + (uint32_t)(hash >> 2) % 7;
    uint8_t a30[n31];
    for (uint32_t i = 0; i < n31; i++)
      a30[i] = hash >> i;
    if ((uint32_t)(hash >> 14) % 3 == 0)
      return (uint64_t)hash;
    if ((uint32_t)(hash >> 0) % 2) {
      {
        uint16_t v32 = (uint16_t)hash;
        if (depth > 0 && --*fuel > 0) {
          uint64_t (*volatile callee)(int *fuel, uint64_t hash, int depth,
                                      uint8_t *p0, uint32_t size0, uint16_t p1,
                                      uint16_t p2) =
              (uint32_t)(hash >> 4) % 2 ? partial_f2 : partial_f1;
          uint64_t result = callee(fuel, hash, depth - 1, (uint8_t *)p0, size0,
                                   (uint16_t)hash, (uint16_t)hash);
          hash = mix(hash, result);
        }
        hash = mix(hash, v32);
      }
      {
        void *b33[3];
        uint32_t n34 = (uint32_t)(hash >> 30) % 20;
        for (int i = 0; i < 3; i++)
          paint(b33[i] = __builtin_alloca(n34 + i), n34 + i, hash + i);
        if (depth > 0 && --*fuel > 0) {
          uint64_t (*volatile callee)(int *fuel, uint64_t hash, int depth,
                                      uint8_t *p0, uint32_t size0, uint16_t p1,
                                      uint16_t p2) =
              (uint32_t)(hash >> 4) % 2 ? partial_f1 : partial_f2;
          return callee(fuel, hash, depth - 1, (uint8_t *)p0, size0,
                        (uint16_t)hash, (uint16_t)hash);
        }
        for (int i = 0; i < 3; i++)
          hash = mix(hash, survey(b33[i], n34 + i));
      }
    } else {
      {
        const uint32_t n38 = 261;
        uint32_t a37[261];
        paint(a37, n38 * sizeof(uint32_t), hash);
        if (depth > 0 && --*fuel > 0) {
          uint64_t (*volatile callee)(int *fuel, uint64_t hash, int depth,
                                      uint8_t *p0, uint32_t size0, uint16_t p1,
                                      uint16_t p2) =
              (uint32_t)(hash >> 11) % 2 ? partial_f2 : partial_f0;
          uint64_t result =
              callee(fuel, hash, depth - 1, (uint8_t *)a37,
                     n38 * sizeof(uint32_t), (uint16_t)hash, (uint16_t)hash);
          hash = mix(hash, result);
        }
        hash = mix(hash, survey(a37, n38 * sizeof(uint32_t)) +
                             misalignment(a37, sizeof(uint32_t)));
      }
    label35:;
    }
    hash = mix(hash, a30[(uint32_t)(hash >> 28) % n31]);
  }
  if (depth > 0 && --*fuel > 0) {
    uint64_t result = partial_f0(fuel, hash, depth - 1, (uint8_t *)p0, size0,
                                 (uint16_t)hash, (uint16_t)hash);
    hash = mix(hash, result);
  }
  hash = mix(hash, p1);
  hash = mix(hash, p2);
  return (uint64_t)hash;
}
static NOINLINE uint64_t partial_f2(int *fuel, uint64_t hash, int depth,
                                    uint8_t *p0, uint32_t size0, uint16_t p1,
                                    uint16_t p2) {
  {
    uint16_t v39 = (uint16_t)hash;
    if ((uint32_t)(hash >> 17) % 2) {
      for (int i40 = 1 + (uint32_t)(hash >> 17) % 3; i40; i40--) {
        if ((uint32_t)(hash >> 28) % 3 == 0)
          continue;
      }
    } else {
      {
        const uint32_t n42 = 132;
        uint8_t a41[132];
        paint(a41, n42 * sizeof(uint8_t), hash);
        if ((uint32_t)(hash >> 8) % 3 == 0)
          return (uint64_t)hash;
        hash = mix(hash, survey(a41, n42 * sizeof(uint8_t)) +
                             misalignment(a41, sizeof(uint8_t)));
      }
      {
        const uint32_t n44 = 1 + (uint32_t)(hash >> 0) % 7;
        _Alignas(256) uint64_t a43[1 + (uint32_t)(hash >> 11) % 2][n44];
        paint(a43, sizeof a43, hash);
        if (depth > 0 && --*fuel > 0) {
          uint64_t result =
              partial_f2(fuel, hash, depth - 1, (uint8_t *)a43, sizeof a43,
                         (uint16_t)hash, (uint16_t)hash);
          hash = mix(hash, result);
        }
        hash = mix(hash, survey(a43, sizeof a43) + misalignment(a43, 256));
      }
    }
    {
      const uint32_t n46 = 131;
      _Alignas(32) uint8_t a45[131];
      paint(a45, n46 * sizeof(uint8_t), hash);
      if ((uint32_t)(hash >> 1) % 3 == 0)
        return (uint64_t)hash;
      hash =
          mix(hash, survey(a45, n46 * sizeof(uint8_t)) + misalignment(a45, 32));
    }
    hash = mix(hash, v39);
  }
  {
    const uint32_t n48 = 1 + (uint32_t)(hash >> 12) % 7;
    uint32_t *a47 = __builtin_alloca(n48 * sizeof(uint32_t));
    for (uint32_t i = 0; i < n48; i++)
      a47[i] = hash >> i;
    {
      uint64_t v49 = (uint64_t)hash;
      {
        const uint32_t n51 = 1 + (uint32_t)(hash >> 2) % 7;
        uint32_t *a50 = __builtin_alloca(n51 * sizeof(uint32_t));
        paint(a50, n51 * sizeof(uint32_t), hash);
        if ((uint32_t)(hash >> 25) % 3 == 0)
          return (uint64_t)hash;
        hash = mix(hash, survey(a50, n51 * sizeof(uint32_t)) +
                             misalignment(a50, sizeof(uint32_t)));
      }
      hash = mix(hash, v49);
    }
    hash = mix(hash, a47[(uint32_t)(hash >> 1) % n48]);
  }
  if (depth > 0 && --*fuel > 0) {
    uint64_t result = partial_f0(fuel, hash, depth - 1, (uint8_t *)p0, size0,
                                 (uint16_t)hash, (uint16_t)hash);
    hash = mix(hash, result);
  }
  hash = mix(hash, p1);
  hash = mix(hash, p2);
  return (uint64_t)hash;
}

static uint64_t partial_thread(uint64_t hash) {
  hash = mix(hash, 932329090);
  int depth = 1 + (uint32_t)(hash >> 11) % 5, left = 11, *fuel = &left;
  uint8_t own[5];
  paint(own, sizeof own, hash);

  if (depth > 0 && --*fuel > 0) {
    uint64_t (*volatile callee)(int *fuel, uint64_t hash, int depth,
                                uint8_t *p0, uint32_t size0, uint16_t p1,
                                uint16_t p2) =
        (uint32_t)(hash >> 24) % 2 ? partial_f0 : partial_f2;
    uint64_t result = callee(fuel, hash, depth - 1, (uint8_t *)own, sizeof own,
                             (uint16_t)hash, (uint16_t)hash);
    hash = mix(hash, result);
  }
  return mix(hash, survey(own, sizeof own));
}
#pragma omp end declare target
static uint64_t partial(void) {
  uint64_t results[2], hash = 0;
#pragma omp target teams distribute num_teams(2) map(from : results)
  for (int team = 0; team < 2; team++) {
    uint64_t shared[2 + team], first = partial_thread(team);
    for (int i = 0; i < 2; i++)
      shared[i] = first + i;
#pragma omp parallel for num_threads(3)
    for (int i = team; i < 2; i += 2)
      results[i] = partial_thread(shared[i]) + FELL_BACK;
  }
  for (int i = 0; i < 2; i++)
    hash = mix(hash, results[i]);
  return hash;
}
KERNEL(partial)
