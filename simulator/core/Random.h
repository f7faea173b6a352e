// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>

namespace gpusim {

/// SplitMix64. Unlike the standard distributions, it gives a seed the same
/// meaning under every C++ library.
class Random {
public:
  explicit Random(uint64_t seed) : state(seed) {}

  uint64_t next() {
    uint64_t mixed = state += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }

  uint32_t below(uint32_t bound) { return (next() >> 32) * bound >> 32; }
  bool oneIn(uint32_t odds) { return below(odds) == 0; }

private:
  uint64_t state;
};

} // namespace gpusim
