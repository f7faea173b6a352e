// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "gcn/Instruction.h"

#include <unordered_map>

namespace gpusim::gcn {

/// What a mnemonic means.
struct Operation {
  enum Rewrite : uint8_t {
    None,
    /// The first two sources are written the other way round.
    Swapped,
    /// The destination is also the last source.
    Accumulates,
    /// The destination is also the first source.
    Updates,
    /// The variant is the last source.
    TakesVariant,
    /// VCC is the last source.
    TakesVcc,
    /// The bits of op_sel are the variant.
    TakesSelection,
    /// neg_lo says which sources are signed, and is the last source.
    TakesSigns,
    /// op_sel_hi says which sources have half precision.
    Mixes,
    /// It is done once for each half of the destination.
    Packed,
    /// Likewise, but each half has one source of its own.
    Gathers,
  };
  /// The half of its register that a 16-bit result takes, if it leaves the
  /// other alone.
  enum Half : uint8_t { Whole, Lower, Upper };

  Handler execute = nullptr;
  unsigned destinations = 1;
  unsigned variant = 0;
  Rewrite rewrite = None;
  LaneFunction function{};
  /// Of the operands, after the rewrite.
  std::array<Format, maxOperands> formats{};
  Half half = Whole;
  bool isDeferred = false;
  /// The destination is EXEC, which the text leaves out.
  bool targetsExec = false;
  /// It tunes the hardware, in ways that no result shows.
  bool isHint = false;

  Operation with(Rewrite other) const {
    Operation copy = *this;
    copy.rewrite = other;
    return copy;
  }
  Operation into(Half other) const {
    Operation copy = *this;
    copy.half = other;
    return copy;
  }
};

/// By mnemonic, without the suffix that names an encoding. A form that needs an
/// operation of its own has its modifier appended, as in "v_add_u32 clamp".
using OperationTable = std::unordered_map<std::string, Operation>;

void addScalarOperations(OperationTable &table);
void addControlOperations(OperationTable &table);
void addIntegerOperations(OperationTable &table);
void addFloatOperations(OperationTable &table);
/// Builds on the operations of double precision.
void addHalfOperations(OperationTable &table);
void addLaneOperations(OperationTable &table);
void addMemoryOperations(OperationTable &table);
void addAtomicOperations(OperationTable &table);
/// Builds on all of those.
void adaptToRdna(OperationTable &table);

/// Applies an instruction's function in each active lane, with all that
/// modifies its operands.
void computeLanes(Wave &wave, const Instruction &instruction);
/// Executes both parts of a packed or dual instruction.
void computeParts(Wave &wave, const Instruction &instruction);

} // namespace gpusim::gcn
