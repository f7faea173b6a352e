// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>

namespace gpusim::gcn {

/// LLVM's disassembler. Its library is large, so it is opened only when a
/// program has code for it.
class Disassembler {
public:
  struct Line {
    std::string text;
    /// Zero if the bytes are no instruction.
    size_t size;
  };

  /// Throws std::runtime_error if LLVM cannot be opened.
  Disassembler(const char *processor, const char *features);

  Line read(std::span<uint32_t> words) const;

private:
  void *context;
  size_t (*disassemble)(void *, uint8_t *, uint64_t, uint64_t, char *, size_t);
};

} // namespace gpusim::gcn
