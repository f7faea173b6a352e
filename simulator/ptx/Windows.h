// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Where shared memory, local memory and code appear among generic addresses.
//
// Hardware shows every block and thread its own memory at the same addresses,
// so a pointer that escapes reads the wrong data without a word. Here each has
// a window of its own, which lets such a pointer be caught.
#pragma once

#include "core/AddressSpace.h"

namespace gpusim::ptx {

/// A range of addresses cut into equal windows.
struct Windows {
  static constexpr uint64_t extent = uint64_t{1} << 44;

  uint64_t begin;
  uint64_t windowBytes;

  constexpr uint64_t base(uint64_t serial) const {
    return begin + serial * windowBytes % extent;
  }
  constexpr bool contains(uint64_t address) const {
    return address - begin < extent;
  }
};

constexpr Windows sharedWindows{AddressSpace::deviceEnd, 1 << 24};
constexpr Windows localWindows{sharedWindows.begin + Windows::extent, 1 << 20};
constexpr Windows codeWindows{localWindows.begin + Windows::extent, 1 << 24};

} // namespace gpusim::ptx
