// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each way of forming an address gives a flat one.
#pragma once

#include "gcn/Wave.h"

namespace gpusim::gcn {

enum class Mode { Flat, Global, Private, Buffer, Group };

/// An address for each lane.
struct Addresses {
  uint64_t operator[](unsigned lane) const {
    uint64_t own = upper   ? uint64_t{upper[lane]} << 32 | lower[lane]
                   : lower ? lower[lane]
                           : 0;
    return base + (wraps ? static_cast<uint32_t>(own + offset) : own + offset);
  }

  bool haveOneUpperHalf(LaneMask lanes) const {
    uint32_t differences = 0;
    forEachLane(upper ? lanes : 0, [&](unsigned lane) {
      differences |= upper[lane] ^ upper[firstLane(lanes)];
    });
    return differences == 0;
  }

  uint64_t base = 0;
  /// Either half of each lane's own part may be missing.
  const uint32_t *lower = nullptr;
  const uint32_t *upper = nullptr;
  int64_t offset = 0;
  /// The sum of that part and the offset has 32 bits.
  bool wraps = false;
  /// The global address that private ones count from.
  uint64_t privateOrigin = 0;
};

template <Mode Kind>
Addresses addressesOf(Wave &wave, const Instruction &instruction) {
  const auto &operands = instruction.operands;
  const Operand &own =
      operands[Kind == Mode::Buffer ? 1 : instruction.destinations];
  const Operand &last = operands[instruction.operandCount - 1];
  Addresses addresses;
  addresses.offset = instruction.offsets[0];
  addresses.wraps = Kind != Mode::Flat && Kind != Mode::Global;
  addresses.privateOrigin = wave.pair(FlatScratch);
  if (own.count != 0)
    addresses.lower = wave.row(own.first).data();
  if (own.count == 2)
    addresses.upper = wave.row(own.first + 1).data();

  if (Kind == Mode::Global) {
    addresses.base = wave.pair(last);
  } else if (Kind == Mode::Group) {
    addresses.base = groupAperture;
  } else if (Kind == Mode::Private) {
    addresses.base = privateAperture;
    addresses.offset += wave.word(last);
  } else if (Kind == Mode::Buffer) {
    uint64_t descriptor = wave.pair(operands[2].first);
    addresses.privateOrigin = descriptor % groupAperture + wave.word(last);
    bool swizzled = descriptor >> 63;
    addresses.base = swizzled ? privateAperture : addresses.privateOrigin;
  }
  return addresses;
}

} // namespace gpusim::gcn
