// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "gcn/Instruction.h"
#include "gcn/Processor.h"

namespace gpusim::gcn {

/// The 64 bytes that tell hardware how to start a kernel.
struct KernelDescriptor {
  uint32_t groupBytes;
  uint32_t privateBytes;
  uint32_t argumentBytes;
  uint32_t reserved0;
  int64_t entryOffset;
  uint8_t reserved1[20];
  uint32_t resources3;
  uint32_t resources1;
  uint32_t resources2;
  uint16_t properties;
  uint16_t preload;
  uint8_t reserved2[4];

  unsigned lanes() const { return properties >> 10 & 1 ? 32 : 64; }
  bool usesDynamicStack() const { return properties >> 11 & 1; }
  /// The words of the arguments that a wave finds in its scalar registers.
  unsigned preloadedWords() const { return preload & 127; }
  unsigned firstPreloadedWord() const { return preload >> 7; }
  /// RDNA may spread a workgroup over a pair.
  unsigned computeUnits() const { return resources1 >> 29 & 1 ? 2 : 1; }
  /// Rounding, subnormals, clamping and IEEE mode, as the MODE register has
  /// them.
  uint32_t initialMode() const {
    return (resources1 >> 12 & 0xff) | (resources1 >> 21 & 1) << 8 |
           (resources1 >> 23 & 1) << 9;
  }
  /// What hardware sets aside for each wave.
  RegisterCounts registers(const Processor &processor) const;
  /// The work-items of one group whose vector registers fit at once.
  unsigned itemsThatFit(const Processor &processor) const;
  /// Names what it asks for that the processor lacks, or gives null.
  const char *unsupportedRequest(const Processor &processor) const;
};

} // namespace gpusim::gcn
