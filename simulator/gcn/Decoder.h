// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "gcn/Disassembler.h"
#include "gcn/Operation.h"

namespace gpusim::gcn {

/// Decodes by reading what LLVM's disassembler prints, so that the simulator
/// needs no knowledge of encodings.
class Decoder {
public:
  /// Throws std::runtime_error.
  static const Decoder &of(const char *processor);

  /// An instruction that is not understood gets a handler that says so.
  Instruction decode(std::span<uint8_t> bytes) const;

private:
  explicit Decoder(const std::string &processor);

  bool interpret(Instruction &instruction) const;

  Disassembler disassembler;
  OperationTable operations;
};

} // namespace gpusim::gcn
