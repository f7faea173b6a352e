// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "gcn/Disassembler.h"
#include "gcn/Operation.h"
#include "gcn/Processor.h"
#include "gcn/UpperHalves.h"

namespace gpusim::gcn {

/// Decodes by reading what LLVM's disassembler prints, so that the simulator
/// needs next to no knowledge of encodings.
class Decoder {
public:
  /// Throws std::runtime_error.
  static const Decoder &of(const Processor &processor, unsigned lanes);

  /// An instruction that is not understood gets a handler that says so. The
  /// words may be changed.
  Instruction decode(std::span<uint32_t> words) const;

  const Family family;

private:
  Decoder(const Processor &processor, unsigned lanes);

  Disassembler::Line read(std::span<const uint32_t> words) const;
  const OperationTable::value_type *find(std::string_view text) const;
  OperandSet narrowOperands(std::span<const uint32_t> words) const;
  bool interpret(Instruction &instruction, OperandSet upperHalves) const;
  bool interpretDual(Instruction &instruction, size_t separator) const;

  Disassembler disassembler;
  const OperationTable &operations;
};

} // namespace gpusim::gcn
