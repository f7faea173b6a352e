// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "core/Residency.h"

namespace gpusim::gcn {

enum class Family : uint8_t { Gcn5, Cdna2, Cdna3, Rdna3 };

/// How the simulated chips differ.
struct Processor {
  const char *name;
  /// Its number in the flags of an ELF header.
  unsigned machine;
  /// The same for the generic processor whose code it runs too, if any.
  const char *genericName;
  unsigned genericMachine;
  /// Its PCI device number. libomptarget tells an MI300X from an MI300A by it.
  unsigned chip;
  Family family;
  unsigned wavesPerUnit;

  /// Accumulators share the file of vector registers, and arguments can be
  /// preloaded.
  bool isCdna() const {
    return family == Family::Cdna2 || family == Family::Cdna3;
  }
  /// A kernel chooses between 32 and 64 lanes, and stores have a counter of
  /// their own.
  bool isRdna() const { return family == Family::Rdna3; }
  bool packsItemNumbers() const { return family != Family::Gcn5; }
  /// Hardware tells each wave where its private segment is.
  bool hasArchitectedScratch() const { return family >= Family::Cdna3; }

  unsigned nativeLanes() const { return isRdna() ? 32 : 64; }
  unsigned simdsPerUnit() const { return isRdna() ? 2 : 4; }
  /// The words in a SIMD unit's vector registers.
  unsigned registerWords() const {
    return 64 * (isRdna() ? 768 : isCdna() ? 512 : 256);
  }
  /// For each lane. A wave's segment has less than 8 MiB, by one unit.
  unsigned maxPrivateBytes(unsigned lanes) const {
    return ((8 << 20) - (isRdna() ? 256 : 1024)) / lanes;
  }
  Resources computeUnit() const {
    return {wavesPerUnit, wavesPerUnit, wavesPerUnit, groupBytes};
  }

  static constexpr unsigned groupBytes = 64 << 10;
  static constexpr unsigned maxGroupSize = 1024;
};

inline constexpr Processor processors[] = {
    {"gfx906", 0x2f, "gfx9-generic", 0x51, 0x66a1, Family::Gcn5, 40},
    {"gfx90a", 0x3f, nullptr, 0, 0x740f, Family::Cdna2, 32},
    {"gfx942", 0x4c, "gfx9-4-generic", 0x5f, 0x74a1, Family::Cdna3, 32},
    {"gfx1100", 0x41, "gfx11-generic", 0x54, 0x744c, Family::Rdna3, 32}};

} // namespace gpusim::gcn
