// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "core/StoreBuffer.h"

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <string>

namespace gpusim::gcn {

/// A wave of 32 lanes uses the lower half of each row and mask.
constexpr unsigned maxLanes = 64;

using LaneMask = uint64_t;

constexpr LaneMask allLanes = ~LaneMask{0};

constexpr LaneMask laneBit(unsigned lane) { return LaneMask{1} << lane; }
/// Lane 0, if there is none.
constexpr unsigned firstLane(LaneMask lanes) {
  return std::countr_zero(lanes) % maxLanes;
}

template <typename Visitor>
[[gnu::always_inline]] inline void forEachLane(LaneMask lanes, Visitor visit) {
  for (; lanes != 0; lanes &= lanes - 1)
    visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

/// A vector register. A 64-bit value has its upper half in the next row.
struct alignas(32) Row : std::array<uint32_t, maxLanes> {};

/// Flat addresses that start with these 16 bits lead to group or private
/// memory. The next 16 are zero, or say whose memory is meant.
constexpr uint64_t groupAperture = uint64_t{1} << 48;
constexpr uint64_t privateAperture = uint64_t{2} << 48;

/// The scalar registers that have names, and where the others' numbers start.
/// From Scc on, each has a pair of numbers.
enum Register : uint16_t {
  Vcc = 106,
  M0 = 124,
  Exec = 126,
  Scc = 128,
  VccIsZero = 130,
  ExecIsZero = 132,
  GroupBase = 134,
  PrivateBase = 136,
  FlatScratch = 138,
  Zero = 140,
  /// What `null` is as a destination.
  Discarded = 142,
  FirstVector = 144,
  FirstAccumulator = FirstVector + 256,
};

/// How an operation reads or writes an operand.
struct Format {
  /// 1 stands for a lane's bit of a scalar mask.
  uint8_t bits = 32;
  bool isFloat = false;
  bool isSigned = false;
  /// The operand is a half-precision number, which the operation sees widened.
  bool isHalf = false;

  /// The operand takes half of a register.
  bool isNarrow() const { return bits == 16 || isHalf; }
};

/// Part of a 32-bit value, for sub-dword addressing.
struct Field {
  uint8_t position = 0;
  uint8_t width = 32;
};

struct Operand {
  enum Kind : uint8_t {
    Off,
    Scalar,
    Vector,
    Integer,
    Real,
    /// 32 bits, which each format widens in its own way.
    Literal,
  };

  /// A constant's value. With `first`, which is Zero for a constant, this lets
  /// registers and constants be read alike.
  uint64_t bits = 0;
  uint16_t first = Zero;
  uint8_t count = 0;
  Kind kind = Off;
  Format format;
  /// None of what follows applies.
  bool isPlain = true;

  bool negated = false;
  bool absolute = false;
  bool signExtended = false;
  /// The instruction's permutation applies to this source.
  bool permuted = false;
  Field field;
};

/// Where each lane takes its first source from, in a DPP instruction.
struct Permutation {
  /// Negative if there is no such lane.
  std::array<int8_t, maxLanes> source{};
  LaneMask enabled = allLanes;
  /// A lane without a source reads zero, instead of sitting the instruction
  /// out.
  bool readsZero = false;
  /// A lane that is not active is a source all the same.
  bool readsInactive = false;
};

/// Counts of registers, packed so that one subtraction compares them all.
struct RegisterCounts {
  uint16_t vectors = 0;
  uint16_t accumulators = 0;
  uint16_t scalars = 0;
  /// Those that are worked out only when they are read.
  uint16_t derived = 0;

  bool fitIn(RegisterCounts room) const {
    constexpr uint64_t signs = 0x8000'8000'8000'8000;
    return ((std::bit_cast<uint64_t>(room) - std::bit_cast<uint64_t>(*this)) &
            signs) == 0;
  }
};

/// A quick test of whether sets of registers overlap, which errs towards yes.
constexpr uint64_t registerDigest(unsigned first, unsigned count) {
  return std::rotl((uint64_t{1} << count) - 1, static_cast<int>(first % 64));
}

class Wave;
struct Instruction;

using Handler = void (*)(Wave &, const Instruction &);

constexpr unsigned maxOperands = 5;
/// Of an instruction's encoding.
constexpr unsigned longestWords = 3;

/// How many operations each counter may have left after a wait.
struct Outstanding {
  unsigned vectorMemory = ~0U;
  /// Of group and scalar memory.
  unsigned other = ~0U;
  /// Where they do not count as vector memory.
  unsigned stores = ~0U;
};

/// Computes on the rows of an instruction's operands.
struct LaneFunction {
  using Rows = std::array<uint32_t *, maxOperands>;

  void (*onSome)(const Rows &, LaneMask) = nullptr;
  /// Needs wide vectors.
  void (*onAll)(const Rows &) = nullptr;
};

struct Instruction {
  /// Works out `digest` and `registers` from the operands.
  void summarize();
  /// It does not take what the workgroup's caches hold.
  bool isCoherent() const { return scope >= Scope::Device; }

  Handler execute = nullptr;
  uint64_t digest = 0;
  RegisterCounts registers;
  uint8_t size = 4;
  uint8_t destinations = 1;
  uint8_t operandCount = 0;
  /// The destination is written only when the operation completes.
  bool isDeferred = false;
  /// What the opcode says beyond its handler: a width, a relation, an
  /// operation.
  unsigned variant = 0;
  /// Destinations first, as in the assembly text.
  std::array<Operand, maxOperands> operands;
  LaneFunction function;

  Outstanding outstanding;
  std::array<int32_t, 2> offsets{};
  /// What sc0 and sc1 say. The glc bit stands for the device.
  Scope scope = Scope::Warp;
  bool clamps = false;
  /// What becomes of the bits outside the destination's field.
  enum Unused : uint8_t { Cleared, SignExtended, Preserved } unused = Cleared;
  float scale = 1;
  std::shared_ptr<Permutation> permutation;
  /// What a packed instruction does for its lower and its upper result, or the
  /// two operations of a dual one.
  std::shared_ptr<std::array<Instruction, 2>> parts;

  std::string text;
};

} // namespace gpusim::gcn
