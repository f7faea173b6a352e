// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "gcn/Disassembler.h"
#include "gcn/Instruction.h"

#include <span>
#include <unordered_map>

namespace gpusim::gcn {

struct Operation {
  enum Rewrite : uint8_t {
    None,
    /// The first two sources are written the other way round.
    Swapped,
    /// The destination is also the last source.
    Accumulates,
    /// The destination is also the first source.
    Updates,
  };

  Handler execute;
  unsigned destinations = 1;
  unsigned variant = 0;
  Rewrite rewrite = None;
};

/// By mnemonic, without the suffix that names an encoding. A form that needs an
/// operation of its own has its modifier appended, as in "v_add_u32 clamp".
using OperationTable = std::unordered_map<std::string, Operation>;

void addScalarOperations(OperationTable &table);
void addIntegerOperations(OperationTable &table);
void addFloatOperations(OperationTable &table);
void addMemoryOperations(OperationTable &table);

/// Decodes by reading what LLVM's disassembler prints, so that the simulator
/// needs no knowledge of encodings.
class Decoder {
public:
  /// Throws std::runtime_error.
  static const Decoder &of(const std::string &processor);

  /// An instruction that is not understood gets no handler.
  Instruction decode(std::span<uint8_t> bytes) const;

private:
  explicit Decoder(const std::string &processor);

  Disassembler disassembler;
  OperationTable operations;
};

} // namespace gpusim::gcn
