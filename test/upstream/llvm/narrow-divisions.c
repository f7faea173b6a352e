// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The compiler knows that both operands of a division are narrow.
//
// RUN: %run-kernels -O2
// RUN: %run-kernels -O0
// RUN: %run-kernels -Oz
// FAULT: FAILED

#include "kernels.h"
#include "support.h"

static uint64_t wide_thread(uint64_t id) {
  volatile uint16_t count = 10 + 1000 * id;
  return mix(UINT64_MAX / count, -5UL % count);
}
KERNEL(wide)

static uint64_t extended_thread(uint64_t id) {
  volatile int16_t small = -7 * id, other = 3 + id;
  volatile int32_t word = -1000 - id;
  return mix(mix((uint32_t)small / (uint32_t)other,
                 (uint32_t)other % (uint32_t)(small - 1)),
             mix((uint64_t)word / 1000 + (uint32_t)small / 7,
                 (uint64_t)word % (uint64_t)other));
}
KERNEL(extended)

static uint64_t least_thread(uint64_t id) {
  volatile int8_t byte = INT8_MIN, minusOne = -1;
  volatile int16_t half = INT16_MIN;
  volatile int32_t word = INT32_MIN;
  return mix(mix(byte / minusOne, half / minusOne), (int64_t)word / minusOne);
}
KERNEL(least)

static uint64_t inexact_thread(uint64_t id) {
  uint64_t hash = 0;
  for (volatile uint32_t i = 0; i < 200; i++) {
    uint32_t dividend = (0xffffff - i) & 0xffffff,
             divisor = (i + 200 * id) % 16 + 1;
    hash = mix(mix(hash, dividend / divisor), dividend % divisor);
  }
  return hash;
}
KERNEL(inexact)
