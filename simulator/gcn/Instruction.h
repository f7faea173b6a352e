// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace gpusim::gcn {

constexpr unsigned waveSize = 64;

using LaneMask = uint64_t;

/// Flat addresses whose upper halves are these lead to group or private memory.
constexpr uint64_t groupAperture = uint64_t{1} << 48;
constexpr uint64_t privateAperture = uint64_t{2} << 48;

/// The scalar registers that have names, and where the others' numbers start.
enum Register : uint16_t {
  FlatScratch = 102,
  Vcc = 106,
  M0 = 124,
  Exec = 126,
  Scc = 128,
  FirstVector = 130,
  FirstAccumulator = FirstVector + 256,
  RegisterCount = FirstAccumulator + 256,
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
    /// 32 bits, which each operand type widens in its own way.
    Literal,
  };

  Kind kind = Off;
  uint16_t first = 0;
  uint16_t count = 0;
  /// A `Real` holds the bits of a double.
  uint64_t bits = 0;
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
  std::array<int8_t, waveSize> source{};
  LaneMask enabled = ~LaneMask{0};
  /// A lane without a source reads zero, instead of sitting the instruction
  /// out.
  bool readsZero = false;
};

class Wave;
struct Instruction;

using Handler = void (*)(Wave &, const Instruction &);

struct Instruction {
  Handler execute = nullptr;
  /// Destinations first, as in the assembly text.
  std::vector<Operand> operands;
  unsigned destinations = 1;
  /// One more than the highest register that the operands name.
  unsigned registerEnd = 0;
  unsigned size = 4;
  /// What the opcode says beyond its handler: a width, a relation, an
  /// operation.
  unsigned variant = 0;

  std::array<int64_t, 2> offsets{};
  bool clamps = false;
  double scale = 1;
  bool preservesUnused = false;
  std::unique_ptr<Permutation> permutation;
  /// For the lower and upper results of a packed instruction, a bit a source.
  std::array<unsigned, 2> takesUpper{0, ~0U};
  std::array<unsigned, 2> negates{};
  /// What s_waitcnt lets remain, of vector memory and of other operations.
  std::array<unsigned, 2> outstanding{~0U, ~0U};

  std::string text;
};

} // namespace gpusim::gcn
