// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lanes leave an inner loop in different rounds, and what they found there
// decides whether the outer loop goes on. The kernel has no soft stack.
//
// RUN: %run-kernels -O2
// FAULT: FAILED|124

#include "kernels.h"
#include "support.h"

volatile uint8_t sink[64];

static NOINLINE uint64_t step(uint64_t hash) { return mix(hash, 1); }

static uint64_t after_thread(uint64_t id) {
  uint64_t hash = id;
  _Bool goOn;
  do {
    hash = step(hash + 1);
    do {
      hash = step(hash);
      goOn = hash & 64;
      if (goOn)
        sink[id] = hash;
    } while (hash & 128);
    hash = step(hash);
  } while (goOn);
  return hash;
}
KERNEL(after)
