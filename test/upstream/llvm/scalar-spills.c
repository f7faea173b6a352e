// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Scalar registers are spilled across calls.
// frames.py made this program. Nearly any change to it hides the fault.
//
// RUN: %run-kernels -O0
// FAULT: gpusim|FAILED

#include "kernels.h"
#include "support.h"

// Features: aligned alloca pointer recursion structure vla
struct spills_value {
  uint16_t m0[1];
  uint64_t m1[3];
};
#pragma omp declare target
static struct spills_value spills_f0(int *fuel, uint64_t hash, int depth,
                                     uint8_t *p0, uint32_t size0, uint32_t p1,
                                     struct spills_value p2);
static struct spills_value spills_f1(int *fuel, uint64_t hash, int depth,
                                     uint8_t *p0, uint32_t size0, uint32_t p1,
                                     uint8_t *p2, uint32_t size2);
static NOINLINE struct spills_value spills_f0(int *fuel, uint64_t hash,
                                              int depth, uint8_t *p0,
                                              uint32_t size0, uint32_t p1,
                                              struct spills_value p2) {
  p2.m0[0] = 7;
  {
    void *b1[3];
    uint32_t n2 = (uint32_t)(hash >> 28) % 20;
    for (int i = 0; i < 3; i++)
      paint(b1[i] = __builtin_alloca(n2 + i), n2 + i, hash + i);
    if (depth > 0 && --*fuel > 0) {
      struct spills_value result =
          spills_f1(fuel, hash, depth - 1, (uint8_t *)p0, size0, (uint32_t)hash,
                    (uint8_t *)p0, size0);
      hash = mix(hash, result.m0[(uint32_t)(hash >> 26) % 1]);
      hash = mix(hash, result.m1[(uint32_t)(hash >> 11) % 3]);
    }
    {
      const uint32_t n4 = 1 + (uint32_t)(hash >> 1) % 7;
      uint8_t *a3 = __builtin_alloca(n4 * sizeof(uint8_t));
      for (uint32_t i = 0; i < n4; i++)
        a3[i] = hash >> i;
      if (depth > 0 && --*fuel > 0) {
        struct spills_value result =
            spills_f1(fuel, hash, depth - 1, (uint8_t *)p0, size0,
                      (uint32_t)hash, (uint8_t *)p0, size0);
        hash = mix(hash, result.m0[(uint32_t)(hash >> 3) % 1]);
        hash = mix(hash, result.m1[(uint32_t)(hash >> 11) % 3]);
      }
      hash = mix(hash, a3[(uint32_t)(hash >> 24) % n4]);
    }
    for (int i = 0; i < 3; i++)
      hash = mix(hash, survey(b1[i], n2 + i));
  }
  {
    const uint32_t n6 = 1 + (uint32_t)(hash >> 20) % 7;
    _Alignas(32) uint8_t a5[n6];
    paint(a5, n6 * sizeof(uint8_t), hash);
    {
      const uint32_t n8 = 1 + (uint32_t)(hash >> 16) % 7;
      uint8_t *a7 = __builtin_alloca(n8 * sizeof(uint8_t));
      paint(a7, n8 * sizeof(uint8_t), hash);
      {
        const uint32_t n10 = 1 + (uint32_t)(hash >> 11) % 7;
        uint8_t *a9 =
            __builtin_alloca_with_align(n10 * sizeof(uint8_t), 8 * 256);
        for (uint32_t i = 0; i < n10; i++)
          a9[i] = hash >> i;
        if (depth > 0 && --*fuel > 0) {
          struct spills_value result = spills_f0(
              fuel, hash, depth - 1, (uint8_t *)p0, size0, (uint32_t)hash,
              (struct spills_value){{(uint16_t)hash},
                                    {(uint64_t)hash, (uint64_t)hash}});
          hash = mix(hash, result.m0[(uint32_t)(hash >> 26) % 1]);
          hash = mix(hash, result.m1[(uint32_t)(hash >> 17) % 3]);
        }
        hash = mix(hash, a9[(uint32_t)(hash >> 2) % n10]);
      }
      hash = mix(hash, survey(a7, n8 * sizeof(uint8_t)) +
                           misalignment(a7, sizeof(uint8_t)));
    }
    hash = mix(hash, survey(a5, n6 * sizeof(uint8_t)) + misalignment(a5, 32));
  }
  if (depth > 0 && --*fuel > 0) {
    struct spills_value result =
        spills_f0(fuel, hash, depth - 1, (uint8_t *)p0, size0, (uint32_t)hash,
                  (struct spills_value){{(uint16_t)hash},
                                        {(uint64_t)hash, (uint64_t)hash}});
    hash = mix(hash, result.m0[(uint32_t)(hash >> 22) % 1]);
    hash = mix(hash, result.m1[(uint32_t)(hash >> 28) % 3]);
  }
  hash = mix(hash, p1);
  hash = mix(hash, p2.m0[(uint32_t)(hash >> 22) % 1]);
  hash = mix(hash, p2.m1[(uint32_t)(hash >> 18) % 3]);
  return (struct spills_value){{(uint16_t)hash},
                               {(uint64_t)hash, (uint64_t)hash}};
}
static NOINLINE struct spills_value spills_f1(int *fuel, uint64_t hash,
                                              int depth, uint8_t *p0,
                                              uint32_t size0, uint32_t p1,
                                              uint8_t *p2, uint32_t size2) {
  {
    const uint32_t n12 = 1 + (uint32_t)(hash >> 14) % 7;
    uint8_t *a11 = __builtin_alloca_with_align(n12 * sizeof(uint8_t), 8 * 256);
    paint(a11, n12 * sizeof(uint8_t), hash);
    {
      uint8_t v13 = (uint8_t)hash;
      if (depth > 0 && --*fuel > 0) {
        struct spills_value (*volatile callee)(
            int *fuel, uint64_t hash, int depth, uint8_t *p0, uint32_t size0,
            uint32_t p1, uint8_t *p2, uint32_t size2) =
            (uint32_t)(hash >> 1) % 2 ? spills_f1 : spills_f1;
        struct spills_value result =
            callee(fuel, hash, depth - 1, (uint8_t *)p0, size0, (uint32_t)hash,
                   (uint8_t *)a11, n12 * sizeof(uint8_t));
        hash = mix(hash, result.m0[(uint32_t)(hash >> 8) % 1]);
        hash = mix(hash, result.m1[(uint32_t)(hash >> 13) % 3]);
      }
      hash = mix(hash, v13);
    }
    {
      uint8_t v14 = (uint8_t)hash;
      for (int i15 = 1 + (uint32_t)(hash >> 22) % 3; i15; i15--) {
        if (depth > 0 && --*fuel > 0) {
          struct spills_value (*volatile callee)(
              int *fuel, uint64_t hash, int depth, uint8_t *p0, uint32_t size0,
              uint32_t p1, struct spills_value p2) =
              (uint32_t)(hash >> 23) % 2 ? spills_f0 : spills_f0;
          struct spills_value result = callee(
              fuel, hash, depth - 1, (uint8_t *)p2, size2, (uint32_t)hash,
              (struct spills_value){{(uint16_t)hash},
                                    {(uint64_t)hash, (uint64_t)hash}});
          hash = mix(hash, result.m0[(uint32_t)(hash >> 30) % 1]);
          hash = mix(hash, result.m1[(uint32_t)(hash >> 15) % 3]);
        }
      }
      {
        const uint32_t n17 = 1 + (uint32_t)(hash >> 14) % 7;
        uint32_t *a16 = __builtin_alloca(n17 * sizeof(uint32_t));
        paint(a16, n17 * sizeof(uint32_t), hash);
        if ((uint32_t)(hash >> 5) % 3 == 0)
          return (struct spills_value){{(uint16_t)hash},
                                       {(uint64_t)hash, (uint64_t)hash}};
        hash = mix(hash, survey(a16, n17 * sizeof(uint32_t)) +
                             misalignment(a16, sizeof(uint32_t)));
      }
      hash = mix(hash, v14);
    }
    hash =
        mix(hash, survey(a11, n12 * sizeof(uint8_t)) + misalignment(a11, 256));
  }
  {
    const uint32_t n19 = 1 + (uint32_t)(hash >> 9) % 7;
    uint8_t a18[n19];
    paint(a18, n19 * sizeof(uint8_t), hash);
    hash = mix(hash, p1);
    hash = mix(hash, survey(a18, n19 * sizeof(uint8_t)));
    paint(a18, n19 * sizeof(uint8_t), hash);
    hash = mix(hash, survey(a18, n19 * sizeof(uint8_t)) +
                         misalignment(a18, sizeof(uint8_t)));
  }
  {
    const uint32_t n21 = 1 + (uint32_t)(hash >> 23) % 7;
    uint32_t a20[n21];
    paint(a20, n21 * sizeof(uint32_t), hash);
    hash = mix(hash, survey(a20, n21 * sizeof(uint32_t)));
    paint(a20, n21 * sizeof(uint32_t), hash);
    hash = mix(hash, survey(a20, n21 * sizeof(uint32_t)) +
                         misalignment(a20, sizeof(uint32_t)));
  }
  if (depth > 0 && --*fuel > 0) {
    struct spills_value result =
        spills_f0(fuel, hash, depth - 1, (uint8_t *)p2, size2, (uint32_t)hash,
                  (struct spills_value){{(uint16_t)hash},
                                        {(uint64_t)hash, (uint64_t)hash}});
    hash = mix(hash, result.m0[(uint32_t)(hash >> 3) % 1]);
    hash = mix(hash, result.m1[(uint32_t)(hash >> 12) % 3]);
  }
  hash = mix(hash, p1);
  return (struct spills_value){{(uint16_t)hash},
                               {(uint64_t)hash, (uint64_t)hash}};
}
static NOINLINE uint64_t spills_churn(uint64_t hash) {
  int trip = 0;
again:
  while (trip++ < 100) {
    {
      volatile uint8_t array[12000 + (uint32_t)(hash >> 25) % 99];
      array[trip] = hash;
      hash += array[trip];
      if (trip % 16)
        ;
    }
  next:;
  }
  return hash;
}
static uint64_t spills_thread(uint64_t hash) {
  hash = mix(hash, 4119379049);
  int depth = 1 + (uint32_t)(hash >> 24) % 5, left = 11, *fuel = &left;
  uint8_t own[5];
  paint(own, sizeof own, hash);
  if (hash % 4 == 0)
    hash = spills_churn(hash);
  if (depth > 0 && --*fuel > 0) {
    struct spills_value result = spills_f0(
        fuel, hash, depth - 1, (uint8_t *)own, sizeof own, (uint32_t)hash,
        (struct spills_value){{(uint16_t)hash},
                              {(uint64_t)hash, (uint64_t)hash}});
    hash = mix(hash, result.m0[(uint32_t)(hash >> 26) % 1]);
    hash = mix(hash, result.m1[(uint32_t)(hash >> 25) % 3]);
  }
  return mix(hash, survey(own, sizeof own));
}
#pragma omp end declare target
static uint64_t spills(void) {
  uint64_t results[5], hash = 0;
#pragma omp target teams distribute parallel for num_teams(2)                  \
    map(from : results)
  for (int i = 0; i < 5; i++)
    results[i] = spills_thread(i) + FELL_BACK;
  for (int i = 0; i < 5; i++)
    hash = mix(hash, results[i]);
  return hash;
}
KERNEL(spills)
