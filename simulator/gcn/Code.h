// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "core/Storage.h"
#include "gcn/Decoder.h"

#include <vector>

namespace gpusim::gcn {

/// The instructions of a code object, as waves of one size read them. Each is
/// decoded when it is first reached.
class Code {
public:
  Code(const Decoder &decoder, uint64_t begin, Bytes bytes, uint64_t size)
      : decoder(decoder), begin(begin), bytes(bytes), instructions(size / 4) {}

  /// Returns null unless `address` is in the code.
  const Instruction *instructionAt(uint64_t address) {
    // An address that is not a multiple of four gives a huge index.
    uint64_t index = std::rotr(address - begin, 2);
    if (index >= instructions.size()) [[unlikely]]
      return nullptr;
    return instructions[index] ? instructions[index].get() : decode(index);
  }

private:
  std::vector<const Instruction *> predecessors(uint64_t index) const;
  const Instruction *decode(uint64_t index);

  const Decoder &decoder;
  uint64_t begin;
  Bytes bytes;
  /// One entry for each word.
  std::vector<std::unique_ptr<Instruction>> instructions;
};

} // namespace gpusim::gcn
