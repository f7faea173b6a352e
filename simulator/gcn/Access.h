// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "gcn/Addresses.h"

namespace gpusim::gcn {

/// A place in simulated memory, translated to the host's.
struct Cell {
  enum Segment : uint8_t { Device, Host, Group, Private };

  /// What each byte is XORed with.
  uint64_t key() const { return segment == Host ? 0 : poison; }
  /// The distance from one word to the next.
  unsigned wordStride() const { return segment == Private ? sizeof(Row) : 4; }

  uint8_t *data;
  Segment segment;
};

/// On RDNA a flat operation takes its turn in both counters, wherever it leads.
template <Mode Kind>
bool countsTwice(const Wave &wave) {
  return Kind == Mode::Flat && wave.processor.isRdna();
}

/// One memory access by some lanes of a wave. Constructing it checks and
/// translates the addresses, and throws Fault if any is refused.
class Access {
public:
  enum Kind : uint8_t { Load, ScalarLoad, Store, Atomic };

  /// There must be a lane.
  Access(Wave &wave, Kind kind, const Addresses &addresses, unsigned size,
         LaneMask lanes);

  Cell cell(unsigned lane) const {
    if (!isStrided)
      return scattered[lane];
    return {first.data + (lane - leader) * stride, first.segment};
  }
  bool reaches(Cell::Segment segment) const { return segments >> segment & 1; }
  bool reachesOnly(Cell::Segment segment) const {
    return segments == 1U << segment;
  }

  // These move the words of each lane between memory and consecutive rows.
  // Bytes that fall short of a word are at its lower end.
  void load(Row *rows, bool isCoherent) const;
  void store(const Row *rows, Scope scope) const;
  // And these, of one lane.
  void load(unsigned lane, uint32_t *words, bool isCoherent) const;
  void store(unsigned lane, const uint32_t *words, Scope scope) const;

  /// Counts the instruction as an operation of each unit that it used.
  template <Mode Kind>
  void issue(const Instruction &instruction) const {
    bool usesBoth = countsTwice<Kind>(wave);
    if (usesBoth || reaches(Cell::Group))
      wave.issue(Wave::GroupMemory, instruction);
    if (usesBoth || !reachesOnly(Cell::Group))
      wave.issue(Wave::VectorMemory, instruction);
  }

  [[noreturn]] void refuse(FaultKind fault, unsigned lane,
                           std::string_view reason) const;

  const LaneMask lanes;
  const unsigned leader;

private:
  /// Global or group memory that is contiguous on both the device and the host.
  struct Region {
    uint64_t base = 0;
    /// The number of offsets at which the access fits.
    uint64_t positions = 0;
    Cell start{};
  };

  bool translateStrided();
  bool translateScatteredPrivate();
  bool translateScattered();
  void translateEach();
  Region findRegion(unsigned lane, uint64_t address) const;
  Region findGroupRegion(unsigned lane, uint64_t address) const;
  [[noreturn]] void refuseGlobal(unsigned lane, uint64_t address) const;
  [[noreturn]] void refuseOverflow(unsigned lane) const;
  uint64_t scratchOffset(unsigned lane, uint64_t address) const;
  void noteExtent(uint64_t end) const;
  bool isDirect() const;

  Wave &wave;
  const Addresses &addresses;
  Kind kind;
  unsigned size;
  unsigned segments = 0;
  /// The low bits that any lane has in a private address.
  unsigned skews = 0;

  /// Usually the lanes are neighbours, and their cells are evenly spaced.
  bool isStrided = true;
  unsigned count = 0;
  Cell first{};
  size_t stride = 0;
  std::array<Cell, maxLanes> scattered;
};

/// An instruction counts as an operation even if no lane is active.
template <Mode Kind>
void issueEmpty(Wave &wave, const Instruction &instruction) {
  if (Kind == Mode::Group || countsTwice<Kind>(wave))
    wave.issue(Wave::GroupMemory, instruction);
  if (Kind != Mode::Group)
    wave.issue(Wave::VectorMemory, instruction);
}

} // namespace gpusim::gcn
