// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// rand and rand_r, with the sequences that glibc gives. Threads that share
// `rand` do not wait for each other, and get numbers that depend on their
// timing.
#include "runtime-stubs/device/Target.h"

using namespace warpstack::device;

namespace {

/// Each word is the sum of those 31 and 3 steps before it.
constexpr uint32_t Words = 31, Lag = 3;

} // namespace

struct WarpstackRandom {
  constexpr explicit WarpstackRandom(uint32_t seed) {
    int64_t word = static_cast<int32_t>(seed ? seed : 1);
    for (uint32_t &place : words) {
      place = word;
      word = word * 16807 % INT32_MAX;
      word += word < 0 ? INT32_MAX : 0;
    }
    for (uint32_t step = 0; step < 10 * Words; ++step)
      words[(step + Lag) % Words] += words[step % Words];
  }

  uint64_t steps = 0;
  uint32_t words[Words] = {};
};
/// Weak, so that linked units share one.
[[gnu::weak]] constinit WarpstackRandom __warpstack_random_state{1};

extern "C" {

int __warpstack_rand() {
  WarpstackRandom &state = __warpstack_random_state;
  uint32_t step = fetchAndAdd(&state.steps, 1) % Words;
  uint32_t added = fetchAndAdd(&state.words[step], 0);
  return (fetchAndAdd(&state.words[(step + Lag) % Words], added) + added) >> 1;
}

void __warpstack_srand(uint32_t seed) {
  __warpstack_random_state = WarpstackRandom(seed);
  fenceDevice();
}

long __warpstack_random() { return __warpstack_rand(); }
void __warpstack_srandom(uint32_t seed) { __warpstack_srand(seed); }

int __warpstack_rand_r(uint32_t *state) {
  auto draw = [&](uint32_t bits) {
    *state = *state * 1103515245 + 12345;
    return *state >> 16 & ((1U << bits) - 1);
  };
  uint32_t number = draw(11);
  number = number << 10 ^ draw(10);
  return static_cast<int>(number << 10 ^ draw(10));
}

} // extern "C"
