// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace gpusim {

/// Counts the distinct sectors that the lanes of one instruction touch.
class SectorSet {
public:
  static constexpr unsigned sectorBytes = 32;

  void insert(uint64_t sector) { sectors[count++] = sector; }
  unsigned size();

private:
  /// Each of 64 lanes may straddle two.
  std::array<uint64_t, 128> sectors;
  unsigned count = 0;
};

} // namespace gpusim
