// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A recursion becomes a loop in code that is not optimized.
// frames.py made this program. Nearly any change to it hides the fault.
//
// RUN: %run-kernels -O0
// FAULT: Stack dump|gpusim|FAILED

#include "kernels.h"
#include "support.h"

// Features: aligned pointer recursion
struct walk_value {
  double m0[1];
};
#pragma omp declare target
static uint64_t walk_f0(int *fuel, uint64_t hash, int depth, uint8_t *p0,
                        uint32_t size0, uint8_t *p1, uint32_t size1,
                        uint16_t p2);
static uint64_t walk_f1(int *fuel, uint64_t hash, int depth, uint8_t *p0,
                        uint32_t size0, uint8_t *p1, uint32_t size1,
                        uint16_t p2);
static uint64_t walk_f0(int *fuel, uint64_t hash, int depth, uint8_t *p0,
                        uint32_t size0, uint8_t *p1, uint32_t size1,
                        uint16_t p2) {
  {
    const uint32_t n2 = 2;
    _Alignas(256) uint32_t a1[2];
    paint(a1, n2 * sizeof(uint32_t), hash);
    {
      const uint32_t n4 = 7;
      _Alignas(256) uint32_t a3[7];
      paint(a3, n4 * sizeof(uint32_t), hash);
      {
        const uint32_t n6 = 7;
        uint32_t a5[7];
        paint(a5, n6 * sizeof(uint32_t), hash);
        if (depth > 0 && --*fuel > 0) {
          uint64_t result = walk_f1(fuel, hash, depth - 1, (uint8_t *)a5,
                                    n6 * sizeof(uint32_t), (uint8_t *)p1, size1,
                                    (uint16_t)hash);
          hash = mix(hash, result);
        }
        hash = mix(hash, survey(a5, n6 * sizeof(uint32_t)) +
                             misalignment(a5, sizeof(uint32_t)));
      }
      hash =
          mix(hash, survey(a3, n4 * sizeof(uint32_t)) + misalignment(a3, 256));
    }
    {
      const uint32_t n8 = 4;
      _Alignas(32) uint8_t a7[4];
      paint(a7, n8 * sizeof(uint8_t), hash);
      {
        const uint32_t n10 = 6;
        _Alignas(64) uint8_t a9[6];
        paint(a9, n10 * sizeof(uint8_t), hash);
        if (depth > 0 && --*fuel > 0) {
          uint64_t result = walk_f0(fuel, hash, depth - 1, (uint8_t *)p0, size0,
                                    (uint8_t *)p0, size0, (uint16_t)hash);
          hash = mix(hash, result);
        }
        hash =
            mix(hash, survey(a9, n10 * sizeof(uint8_t)) + misalignment(a9, 64));
      }
      hash = mix(hash, survey(a7, n8 * sizeof(uint8_t)) + misalignment(a7, 32));
    }
    hash = mix(hash, survey(a1, n2 * sizeof(uint32_t)) + misalignment(a1, 256));
  }
  {
    const uint32_t n12 = 3;
    uint64_t a11[3];
    paint(a11, n12 * sizeof(uint64_t), hash);
    {
      uint64_t v13 = (uint64_t)hash;
      if ((uint32_t)(hash >> 26) % 2) {
        if (depth > 0 && --*fuel > 0) {
          uint64_t (*volatile callee)(int *fuel, uint64_t hash, int depth,
                                      uint8_t *p0, uint32_t size0, uint8_t *p1,
                                      uint32_t size1, uint16_t p2) =
              (uint32_t)(hash >> 9) % 2 ? walk_f1 : walk_f1;
          uint64_t result =
              callee(fuel, hash, depth - 1, (uint8_t *)p1, size1,
                     (uint8_t *)a11, n12 * sizeof(uint64_t), (uint16_t)hash);
          hash = mix(hash, result);
        }
      } else {
        if (depth > 0 && --*fuel > 0) {
          uint64_t result = walk_f0(fuel, hash, depth - 1, (uint8_t *)p1, size1,
                                    (uint8_t *)p1, size1, (uint16_t)hash);
          hash = mix(hash, result);
        }
      }
      {
        const uint32_t n15 = 4;
        _Alignas(64) uint64_t a14[4];
        paint(a14, n15 * sizeof(uint64_t), hash);
        hash = mix(hash, survey(p0, size0));
        paint(p0, size0, hash);
        hash = mix(hash,
                   survey(a14, n15 * sizeof(uint64_t)) + misalignment(a14, 64));
      }
      hash = mix(hash, v13);
    }
    {
      const uint32_t n17 = 4;
      uint8_t a16[4];
      for (uint32_t i = 0; i < n17; i++)
        a16[i] = hash >> i;
      {
        const uint32_t n19 = 5;
        uint8_t a18[5];
        paint(a18, n19 * sizeof(uint8_t), hash);
        if (depth > 0 && --*fuel > 0) {
          uint64_t result = walk_f0(fuel, hash, depth - 1, (uint8_t *)a11,
                                    n12 * sizeof(uint64_t), (uint8_t *)p0,
                                    size0, (uint16_t)hash);
          hash = mix(hash, result);
        }
        hash = mix(hash, survey(a18, n19 * sizeof(uint8_t)) +
                             misalignment(a18, sizeof(uint8_t)));
      }
      hash = mix(hash, a16[(uint32_t)(hash >> 7) % n17]);
    }
    hash = mix(hash, survey(a11, n12 * sizeof(uint64_t)) +
                         misalignment(a11, sizeof(uint64_t)));
  }
  if (depth > 0 && --*fuel > 0) {
    uint64_t result = walk_f1(fuel, hash, depth - 1, (uint8_t *)p1, size1,
                              (uint8_t *)p1, size1, (uint16_t)hash);
    hash = mix(hash, result);
  }
  if (depth > 0 && --*fuel > 0) {
    uint64_t result = walk_f1(fuel, hash, depth - 1, (uint8_t *)p1, size1,
                              (uint8_t *)p1, size1, (uint16_t)hash);
    hash = mix(hash, result);
  }
  hash = mix(hash, p2);
  return (uint64_t)hash;
}
static NOINLINE uint64_t walk_f1(int *fuel, uint64_t hash, int depth,
                                 uint8_t *p0, uint32_t size0, uint8_t *p1,
                                 uint32_t size1, uint16_t p2) {
  {
    const uint32_t n21 = 3;
    uint8_t a20[3];
    paint(a20, n21 * sizeof(uint8_t), hash);
    {
      const uint32_t n23 = 3;
      _Alignas(256) uint8_t a22[3];
      paint(a22, n23 * sizeof(uint8_t), hash);
      if (depth > 0 && --*fuel > 0) {
        uint64_t (*volatile callee)(int *fuel, uint64_t hash, int depth,
                                    uint8_t *p0, uint32_t size0, uint8_t *p1,
                                    uint32_t size1, uint16_t p2) =
            (uint32_t)(hash >> 21) % 2 ? walk_f0 : walk_f1;
        uint64_t result =
            callee(fuel, hash, depth - 1, (uint8_t *)a22, n23 * sizeof(uint8_t),
                   (uint8_t *)p1, size1, (uint16_t)hash);
        hash = mix(hash, result);
      }
      hash = mix(hash,
                 survey(a22, n23 * sizeof(uint8_t)) + misalignment(a22, 256));
    }
    {
      const uint32_t n25 = 3;
      uint8_t a24[3];
      paint(a24, n25 * sizeof(uint8_t), hash);
      if ((uint32_t)(hash >> 15) % 2) {
        if (depth > 0 && --*fuel > 0) {
          uint64_t (*volatile callee)(int *fuel, uint64_t hash, int depth,
                                      uint8_t *p0, uint32_t size0, uint8_t *p1,
                                      uint32_t size1, uint16_t p2) =
              (uint32_t)(hash >> 18) % 2 ? walk_f0 : walk_f1;
          uint64_t result = callee(fuel, hash, depth - 1, (uint8_t *)p0, size0,
                                   (uint8_t *)p1, size1, (uint16_t)hash);
          hash = mix(hash, result);
        }
      } else {
        if (depth > 0 && --*fuel > 0) {
          return walk_f1(fuel, hash, depth - 1, (uint8_t *)a24,
                         n25 * sizeof(uint8_t), (uint8_t *)a20,
                         n21 * sizeof(uint8_t), (uint16_t)hash);
        }
      }
      hash = mix(hash, survey(a24, n25 * sizeof(uint8_t)) +
                           misalignment(a24, sizeof(uint8_t)));
    }
    hash = mix(hash, survey(a20, n21 * sizeof(uint8_t)) +
                         misalignment(a20, sizeof(uint8_t)));
  }
  {
    uint64_t v26 = (uint64_t)hash;
    {
      uint64_t v27 = (uint64_t)hash;
      {
        uint16_t v28 = (uint16_t)hash;
        if (depth > 0 && --*fuel > 0) {
          uint64_t result = walk_f0(fuel, hash, depth - 1, (uint8_t *)p1, size1,
                                    (uint8_t *)p0, size0, (uint16_t)hash);
          hash = mix(hash, result);
        }
        hash = mix(hash, v28);
      }
      hash = mix(hash, v27);
    }
    {
      uint16_t v29 = (uint16_t)hash;
      {
        const uint32_t n31 = 5;
        uint8_t a30[5];
        paint(a30, n31 * sizeof(uint8_t), hash);
        if ((uint32_t)(hash >> 23) % 3 == 0)
          return (uint64_t)hash;
        hash = mix(hash, survey(a30, n31 * sizeof(uint8_t)) +
                             misalignment(a30, sizeof(uint8_t)));
      }
      {
        const uint32_t n33 = 4;
        uint32_t a32[4];
        paint(a32, n33 * sizeof(uint32_t), hash);
        if (depth > 0 && --*fuel > 0) {
          uint64_t result = walk_f0(fuel, hash, depth - 1, (uint8_t *)p0, size0,
                                    (uint8_t *)p0, size0, (uint16_t)hash);
          hash = mix(hash, result);
        }
        hash = mix(hash, survey(a32, n33 * sizeof(uint32_t)) +
                             misalignment(a32, sizeof(uint32_t)));
      }
      hash = mix(hash, v29);
    }
    hash = mix(hash, v26);
  }
  if (depth > 0 && --*fuel > 0) {
    uint64_t result = walk_f1(fuel, hash, depth - 1, (uint8_t *)p1, size1,
                              (uint8_t *)p0, size0, (uint16_t)hash);
    hash = mix(hash, result);
  }
  hash = mix(hash, p2);
  return (uint64_t)hash;
}

static uint64_t walk_thread(uint64_t hash) {
  hash = mix(hash, 3906576169);
  int depth = 1 + (uint32_t)(hash >> 14) % 5, left = 11, *fuel = &left;
  uint8_t own[5];
  paint(own, sizeof own, hash);

  if (depth > 0 && --*fuel > 0) {
    uint64_t result = walk_f0(fuel, hash, depth - 1, (uint8_t *)own, sizeof own,
                              (uint8_t *)own, sizeof own, (uint16_t)hash);
    hash = mix(hash, result);
  }
  return mix(hash, survey(own, sizeof own));
}
#pragma omp end declare target
static uint64_t walk(void) {
  uint64_t results[9], hash = 0;
#pragma omp target teams distribute num_teams(2) map(from : results)
  for (int team = 0; team < 2; team++) {
    uint64_t shared[9], first = walk_thread(team);
    for (int i = 0; i < 9; i++)
      shared[i] = first + i;
#pragma omp parallel for num_threads(3)
    for (int i = team; i < 9; i += 2)
      results[i] = walk_thread(shared[i]) + FELL_BACK;
  }
  for (int i = 0; i < 9; i++)
    hash = mix(hash, results[i]);
  return hash;
}
KERNEL(walk)
