// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// So many values are live that some are kept in accumulator registers.
// frames.py made this program. Nearly any change to it hides the fault.
//
// REQUIRES: amdgcn, clang-21+
// RUN: %cc-moving-all -O1 -w %s -o %t
// RUN: env WARPSTACK_HARDWARE_STACK_SIZE=32K %passes-on-device --stack-size=1M %t
// FAULT: AGPR-Copy-MFMA

#include "support.h"

#include <stdio.h>

struct program_value {
  uint8_t m0[3];
};
#pragma omp declare target
static uint64_t program_f0(int *fuel, uint64_t hash, int depth, uint8_t p0,
                           uint16_t p1, double p2);
static uint64_t program_f1(int *fuel, uint64_t hash, int depth);
static uint64_t program_f2(int *fuel, uint64_t hash, int depth, uint8_t p0,
                           uint16_t p1, double p2);
static uint64_t program_f3(int *fuel, uint64_t hash, int depth, uint8_t p0,
                           uint16_t p1, double p2);
static uint64_t program_f0(int *fuel, uint64_t hash, int depth, uint8_t p0,
                           uint16_t p1, double p2) {
  {
    uint32_t v1 = (uint32_t)hash;
    hash = mix(hash, p2);
    {
      void *b2[3];
      uint32_t n3 = (uint32_t)(hash >> 11) % 20;
      for (int i = 0; i < 3; i++)
        paint(b2[i] = __builtin_alloca(n3 + i), n3 + i, hash + i);
      {
        const uint32_t n5 = 1 + (uint32_t)(hash >> 3) % 7;
        uint8_t a4[n5];
        paint(a4, n5 * sizeof(uint8_t), hash);
        if ((uint32_t)(hash >> 27) % 3 == 0)
          return (uint64_t)hash;
        hash = mix(hash, survey(a4, n5 * sizeof(uint8_t)) +
                             misalignment(a4, sizeof(uint8_t)));
      }
      for (int i = 0; i < 3; i++)
        hash = mix(hash, survey(b2[i], n3 + i));
    }
    hash = mix(hash, v1);
  }
  for (int i6 = 1 + (uint32_t)(hash >> 29) % 3; i6; i6--) {
    {
      const uint32_t n8 = 1 + (uint32_t)(hash >> 5) % 7;
      uint8_t *a7 = __builtin_alloca(n8 * sizeof(uint8_t));
      paint(a7, n8 * sizeof(uint8_t), hash);
      {
        const uint32_t n10 = 1 + (uint32_t)(hash >> 18) % 7;
        uint64_t a9[n10];
        for (uint32_t i = 0; i < n10; i++)
          a9[i] = hash >> i;
        if (depth > 0 && --*fuel > 0) {
          uint64_t (*volatile callee)(int *fuel, uint64_t hash, int depth,
                                      uint8_t p0, uint16_t p1, double p2) =
              (uint32_t)(hash >> 9) % 2 ? program_f3 : program_f2;
          uint64_t result =
              callee(fuel, hash, depth - 1, (uint8_t)hash, (uint16_t)hash,
                     (double)((uint32_t)(hash >> 31) % 1000003 % 65521));
          hash = mix(hash, result);
        }
        hash = mix(hash, a9[(uint32_t)(hash >> 4) % n10]);
      }
      {
        void *b11[3];
        uint32_t n12 = (uint32_t)(hash >> 20) % 20;
        for (int i = 0; i < 3; i++)
          paint(b11[i] = __builtin_alloca(n12 + i), n12 + i, hash + i);
        if (depth > 0 && --*fuel > 0) {
          return program_f3(fuel, hash, depth - 1, (uint8_t)hash,
                            (uint16_t)hash,
                            (double)((uint32_t)(hash >> 29) % 1000003 % 65521));
        }
        for (int i = 0; i < 3; i++)
          hash = mix(hash, survey(b11[i], n12 + i));
      }
      hash = mix(hash, survey(a7, n8 * sizeof(uint8_t)) +
                           misalignment(a7, sizeof(uint8_t)));
    }
    if (depth > 0 && --*fuel > 0) {
      return program_f2(fuel, hash, depth - 1, (uint8_t)hash, (uint16_t)hash,
                        (double)((uint32_t)(hash >> 4) % 1000003 % 65521));
    }
  }
  {
    const uint32_t n14 = 257 + (uint32_t)(hash >> 22) % 7;
    uint64_t *a13 = __builtin_alloca(n14 * sizeof(uint64_t));
    paint(a13, n14 * sizeof(uint64_t), hash);
    for (int i15 = 1 + (uint32_t)(hash >> 22) % 3; i15; i15--) {
      hash = mix(hash, survey(a13, n14 * sizeof(uint64_t)));
      paint(a13, n14 * sizeof(uint64_t), hash);
    }
    hash = mix(hash, survey(a13, n14 * sizeof(uint64_t)) +
                         misalignment(a13, sizeof(uint64_t)));
  }
  if (depth > 0 && --*fuel > 0) {
    uint64_t (*volatile callee)(int *fuel, uint64_t hash, int depth, uint8_t p0,
                                uint16_t p1, double p2) =
        (uint32_t)(hash >> 25) % 2 ? program_f2 : program_f0;
    uint64_t result =
        callee(fuel, hash, depth - 1, (uint8_t)hash, (uint16_t)hash,
               (double)((uint32_t)(hash >> 25) % 1000003 % 65521));
    hash = mix(hash, result);
  }
  hash = mix(hash, p0);
  hash = mix(hash, p1);
  hash = mix(hash, p2);
  return (uint64_t)hash;
}
static NOINLINE uint64_t program_f1(int *fuel, uint64_t hash, int depth) {
  {
    const uint32_t n17 = 1 + (uint32_t)(hash >> 27) % 7;
    uint64_t *a16 = __builtin_alloca(n17 * sizeof(uint64_t));
    paint(a16, n17 * sizeof(uint64_t), hash);
    {
      const uint32_t n19 = 1 + (uint32_t)(hash >> 14) % 7;
      uint64_t *a18 = __builtin_alloca(n19 * sizeof(uint64_t));
      for (uint32_t i = 0; i < n19; i++)
        a18[i] = hash >> i;
      if (depth > 0 && --*fuel > 0) {
        uint64_t (*volatile callee)(int *fuel, uint64_t hash, int depth) =
            (uint32_t)(hash >> 0) % 2 ? program_f1 : program_f1;
        uint64_t result = callee(fuel, hash, depth - 1);
        hash = mix(hash, result);
      }
      hash = mix(hash, a18[(uint32_t)(hash >> 11) % n19]);
    }
    {
      const uint32_t n21 = 130 + (uint32_t)(hash >> 20) % 7;
      uint8_t a20[n21];
      paint(a20, n21 * sizeof(uint8_t), hash);
      {
        const uint32_t n25 = 257 + (uint32_t)(hash >> 6) % 7;
        uint64_t *a24 = __builtin_alloca(n25 * sizeof(uint64_t));
        paint(a24, n25 * sizeof(uint64_t), hash);
        hash = mix(hash, survey(a16, n17 * sizeof(uint64_t)));
        paint(a16, n17 * sizeof(uint64_t), hash);
        hash = mix(hash, survey(a24, n25 * sizeof(uint64_t)) +
                             misalignment(a24, sizeof(uint64_t)));
      }
    label22:;
      {
        const uint32_t n27 = 1 + (uint32_t)(hash >> 6) % 7;
        uint8_t *a26 = __builtin_alloca(n27 * sizeof(uint8_t));
        paint(a26, n27 * sizeof(uint8_t), hash);
        if ((uint32_t)(hash >> 9) % 3 == 0)
          return (uint64_t)hash;
        hash = mix(hash, survey(a26, n27 * sizeof(uint8_t)) +
                             misalignment(a26, sizeof(uint8_t)));
      }
      hash = mix(hash, survey(a20, n21 * sizeof(uint8_t)) +
                           misalignment(a20, sizeof(uint8_t)));
    }
    hash = mix(hash, survey(a16, n17 * sizeof(uint64_t)) +
                         misalignment(a16, sizeof(uint64_t)));
  }
  {
    uint8_t v28 = (uint8_t)hash;
    {
      const uint32_t n30 = 130 + (uint32_t)(hash >> 22) % 7;
      uint64_t a29[n30];
      paint(a29, n30 * sizeof(uint64_t), hash);
      hash = mix(hash, survey(a29, n30 * sizeof(uint64_t)));
      paint(a29, n30 * sizeof(uint64_t), hash);
      hash = mix(hash, survey(a29, n30 * sizeof(uint64_t)) +
                           misalignment(a29, sizeof(uint64_t)));
    }
    hash = mix(hash, v28);
  }
  if (depth > 0 && --*fuel > 0) {
    uint64_t result =
        program_f3(fuel, hash, depth - 1, (uint8_t)hash, (uint16_t)hash,
                   (double)((uint32_t)(hash >> 19) % 1000003 % 65521));
    hash = mix(hash, result);
  }
  return (uint64_t)hash;
}
static uint64_t program_f2(int *fuel, uint64_t hash, int depth, uint8_t p0,
                           uint16_t p1, double p2) {
  hash = mix(hash, p2);
  {
    const uint32_t n32 = 1 + (uint32_t)(hash >> 1) % 7;
    uint32_t *a31 = __builtin_alloca(n32 * sizeof(uint32_t));
    paint(a31, n32 * sizeof(uint32_t), hash);
    {
      int trips34 = 0;
    label33:;
      const uint32_t n36 = 1 + (uint32_t)(hash >> 5) % 7;
      uint8_t *a35 = __builtin_alloca(n36 * sizeof(uint8_t));
      for (uint32_t i = 0; i < n36; i++)
        a35[i] = hash >> i;
      {
        const uint32_t n38 = 1 + (uint32_t)(hash >> 14) % 7;
        uint32_t a37[n38];
        for (uint32_t i = 0; i < n38; i++)
          a37[i] = hash >> i;
        if (depth > 0 && --*fuel > 0) {
          uint64_t result = program_f1(fuel, hash, depth - 1);
          hash = mix(hash, result);
        }
        hash = mix(hash, a37[(uint32_t)(hash >> 14) % n38]);
      }
      {
        const uint32_t n40 = 1 + (uint32_t)(hash >> 1) % 7;
        uint64_t a39[n40];
        paint(a39, n40 * sizeof(uint64_t), hash);
        if (depth > 0 && --*fuel > 0) {
          uint64_t result = program_f1(fuel, hash, depth - 1);
          hash = mix(hash, result);
        }
        hash = mix(hash, survey(a39, n40 * sizeof(uint64_t)) +
                             misalignment(a39, sizeof(uint64_t)));
      }
      hash = mix(hash, a35[(uint32_t)(hash >> 28) % n36]);
      {
        if (++trips34 < 3)
          goto label33;
      }
    }
    hash = mix(hash, survey(a31, n32 * sizeof(uint32_t)) +
                         misalignment(a31, sizeof(uint32_t)));
  }
  if (depth > 0 && --*fuel > 0) {
    uint64_t result =
        program_f2(fuel, hash, depth - 1, (uint8_t)hash, (uint16_t)hash,
                   (double)((uint32_t)(hash >> 23) % 1000003 % 65521));
    hash = mix(hash, result);
  }
  hash = mix(hash, p0);
  hash = mix(hash, p1);
  hash = mix(hash, p2);
  return (uint64_t)hash;
}
static uint64_t program_f3(int *fuel, uint64_t hash, int depth, uint8_t p0,
                           uint16_t p1, double p2) {
  hash = mix(hash, p0);
  if ((uint32_t)(hash >> 12) % 2) {
    {
      const uint32_t n42 = 130 + (uint32_t)(hash >> 5) % 7;
      uint8_t *a41 = __builtin_alloca(n42 * sizeof(uint8_t));
      paint(a41, n42 * sizeof(uint8_t), hash);
      hash = mix(hash, p2);
      {
        const uint32_t n44 = 130 + (uint32_t)(hash >> 5) % 7;
        uint8_t *a43 = __builtin_alloca(n44 * sizeof(uint8_t));
        paint(a43, n44 * sizeof(uint8_t), hash);
        hash = mix(hash, survey(a41, n42 * sizeof(uint8_t)));
        paint(a41, n42 * sizeof(uint8_t), hash);
        hash = mix(hash, survey(a43, n44 * sizeof(uint8_t)) +
                             misalignment(a43, sizeof(uint8_t)));
      }
      hash = mix(hash, survey(a41, n42 * sizeof(uint8_t)) +
                           misalignment(a41, sizeof(uint8_t)));
    }
    {
      const uint32_t n46 = 257 + (uint32_t)(hash >> 9) % 7;
      uint8_t *a45 = __builtin_alloca(n46 * sizeof(uint8_t));
      paint(a45, n46 * sizeof(uint8_t), hash);
      if ((uint32_t)(hash >> 22) % 2) {
        if ((uint32_t)(hash >> 8) % 3 == 0)
          return (uint64_t)hash;
      } else {
        if (depth > 0 && --*fuel > 0) {
          uint64_t result = program_f1(fuel, hash, depth - 1);
          hash = mix(hash, result);
        }
      }
      {
        const uint32_t n48 = 7;
        uint32_t a47[7];
        paint(a47, n48 * sizeof(uint32_t), hash);
        if (depth > 0 && --*fuel > 0) {
          uint64_t result =
              program_f3(fuel, hash, depth - 1, (uint8_t)hash, (uint16_t)hash,
                         (double)((uint32_t)(hash >> 3) % 1000003 % 65521));
          hash = mix(hash, result);
        }
        hash = mix(hash, survey(a47, n48 * sizeof(uint32_t)) +
                             misalignment(a47, sizeof(uint32_t)));
      }
      hash = mix(hash, survey(a45, n46 * sizeof(uint8_t)) +
                           misalignment(a45, sizeof(uint8_t)));
    }
  } else {
    for (int i49 = 1 + (uint32_t)(hash >> 26) % 3; i49; i49--) {
      if ((uint32_t)(hash >> 9) % 3 == 0)
        continue;
      {
        const uint32_t n53 = 1 + (uint32_t)(hash >> 9) % 7;
        uint64_t a52[n53];
        for (uint32_t i = 0; i < n53; i++)
          a52[i] = hash >> i;
        if (depth > 0 && --*fuel > 0) {
          uint64_t result =
              program_f3(fuel, hash, depth - 1, (uint8_t)hash, (uint16_t)hash,
                         (double)((uint32_t)(hash >> 7) % 1000003 % 65521));
          hash = mix(hash, result);
        }
        hash = mix(hash, a52[(uint32_t)(hash >> 20) % n53]);
      }
    label50:;
    }
    {
      int trips55 = 0;
    label54:;
      const uint32_t n57 = 1 + (uint32_t)(hash >> 15) % 7;
      uint8_t a56[n57];
      for (uint32_t i = 0; i < n57; i++)
        a56[i] = hash >> i;
      {
        const uint32_t n59 = 7;
        uint8_t a58[7];
        paint(a58, n59 * sizeof(uint8_t), hash);
        hash = mix(hash, survey(a58, n59 * sizeof(uint8_t)));
        paint(a58, n59 * sizeof(uint8_t), hash);
        hash = mix(hash, survey(a58, n59 * sizeof(uint8_t)) +
                             misalignment(a58, sizeof(uint8_t)));
      }
      hash = mix(hash, a56[(uint32_t)(hash >> 17) % n57]);
      {
        if (++trips55 < 3)
          goto label54;
      }
    }
  }
  if (depth > 0 && --*fuel > 0) {
    uint64_t result =
        program_f3(fuel, hash, depth - 1, (uint8_t)hash, (uint16_t)hash,
                   (double)((uint32_t)(hash >> 30) % 1000003 % 65521));
    hash = mix(hash, result);
  }
  hash = mix(hash, p0);
  hash = mix(hash, p1);
  hash = mix(hash, p2);
  return (uint64_t)hash;
}

static uint64_t program_thread(uint64_t hash) {
  hash = mix(hash, 1063673566);
  int depth = 1 + (uint32_t)(hash >> 16) % 5, left = 11, *fuel = &left;
  uint8_t own[5];
  paint(own, sizeof own, hash);

  if (depth > 0 && --*fuel > 0) {
    uint64_t result =
        program_f0(fuel, hash, depth - 1, (uint8_t)hash, (uint16_t)hash,
                   (double)((uint32_t)(hash >> 12) % 1000003 % 65521));
    hash = mix(hash, result);
  }
  return mix(hash, survey(own, sizeof own));
}
#pragma omp end declare target
static uint64_t program(void) {
  uint64_t results[35], hash = 0;
#pragma omp target teams distribute parallel for num_teams(2)                  \
    map(from : results)
  for (int i = 0; i < 35; i++)
    results[i] = program_thread(i) + FELL_BACK;
  for (int i = 0; i < 35; i++)
    hash = mix(hash, results[i]);
  return hash;
}

int main(void) { puts(program() == 0x44508bc0f4abfde6 ? "ok" : "wrong"); }
