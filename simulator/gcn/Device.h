// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "core/AddressSpace.h"
#include "core/Residency.h"
#include "core/StoreBuffer.h"
#include "gcn/Instruction.h"

#include <set>

namespace gpusim::gcn {

class Dispatch;

/// How the simulated chips differ.
struct Processor {
  const char *name;
  /// Its number in the flags of an ELF header.
  unsigned machine;
  unsigned wavesPerUnit;
  /// Work-item numbers share one register, accumulators share the file of
  /// vector registers, and the L2 cache may keep stores from the host.
  bool isCdna2;

  Resources computeUnit() const {
    return {wavesPerUnit, wavesPerUnit, wavesPerUnit, groupBytes};
  }

  /// The work-items whose vector registers a compute unit's four SIMD units
  /// can hold at once.
  unsigned itemsThatFit(unsigned registersEach) const {
    return 4 * waveSize * ((isCdna2 ? 512 : 256) / registersEach);
  }

  static constexpr unsigned groupBytes = 64 << 10;
  static constexpr unsigned maxGroupSize = 1024;
  /// For each lane. A wave's segment has less than 2^13 KiB.
  static constexpr unsigned maxPrivateBytes = 8191 * 16;
};

inline constexpr Processor processors[] = {{"gfx906", 0x2f, 40, false},
                                           {"gfx90a", 0x3f, 32, true}};

/// What the kernels on one GPU share.
struct Device {
  Device(const Processor &processor, unsigned computeUnits, Owner owner)
      : processor(processor), owner(owner),
        residency(computeUnits, processor.computeUnit()) {}

  const Processor &processor;
  const Owner owner;
  Residency residency;
  /// Advances by one for each wave instruction, so that runs repeat.
  uint64_t nanoseconds = 0;
  StoreBuffer stores{Scope::Device, nullptr};
  std::set<Dispatch *> running;
};

} // namespace gpusim::gcn
