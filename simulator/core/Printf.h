// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace gpusim {

/// Reads an integer of `size` bytes from device memory.
using MemoryReader = std::function<uint64_t(uint64_t address, unsigned size)>;

std::string readString(const MemoryReader &read, uint64_t address,
                       uint64_t limit = UINT64_MAX);

struct Formatted {
  std::string text;
  unsigned arguments = 0;
};

/// Formats as printf does. The arguments lie one after another in device
/// memory, promoted and naturally aligned.
Formatted formatPrintf(const MemoryReader &read, uint64_t format,
                       uint64_t arguments);

} // namespace gpusim
