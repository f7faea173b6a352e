// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lanes leave an inner loop in different rounds, and what they found there
// decides whether the outer loop goes on.
//
// RUN: %cc -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cc -O2 %s -o %t.O2 && %passes-on-device %t.O2

#include "check.h"

#include <stdint.h>

#define THREADS 64

#pragma omp declare target
static NOINLINE uint64_t step(uint64_t hash) {
  hash = (hash + 1) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

static NOINLINE uint64_t jumpOut(uint64_t hash) {
  volatile uint8_t bytes[1 + hash % 7];
  int trips = 0;
again:
  hash = step(hash);
  bytes[0] = hash;
  for (int i = 1 + (uint32_t)(hash >> 15) % 3; i; i--)
    if ((uint32_t)(hash >> 21) % 3 == 0 && ++trips < 3)
      goto again;
  hash = step(hash + bytes[0]);
  if (++trips < 3)
    goto again;
  return hash;
}

static NOINLINE uint64_t testAfterwards(uint64_t hash) {
  volatile uint8_t bytes[1 + hash % 7];
  _Bool goOn;
  do {
    do {
      hash = step(hash);
      goOn = hash & 64;
      if (goOn)
        bytes[0] = hash;
    } while (hash & 128);
    hash = step(hash);
  } while (goOn);
  return hash;
}

static uint64_t work(int id) { return jumpOut(id) + testAfterwards(id); }
#pragma omp end declare target

int main(void) {
  uint64_t results[THREADS];
#pragma omp target parallel for map(from : results)
  for (int i = 0; i < THREADS; i++)
    results[i] = work(i);
  for (int i = 0; i < THREADS; i++)
    EXPECT(results[i] == work(i));
  puts("ok");
}
