// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "core/Storage.h"
#include "ptx/Code.h"
#include "ptx/Windows.h"

#include <algorithm>
#include <cstring>

namespace gpusim::ptx {

/// The local memory of a warp's lanes. As on hardware, each lane's is a stack
/// that grows down from a fixed address.
///
/// Lanes are interleaved in cells as wide as the widest access, the highest
/// address first, so growing the memory only appends to it.
class LocalMemory {
public:
  static constexpr uint64_t cellBytes = 16;
  /// The most that hardware gives a thread.
  static constexpr uint64_t maxBytes = 512 << 10;
  static constexpr uint64_t maxAlignment = 64 << 10;
  /// Short of the window's end, so that running past it is told apart from
  /// using another thread's memory.
  static constexpr uint64_t end = localWindows.windowBytes - (64 << 10);

  /// XORed with the poison pattern.
  uint8_t *at(unsigned lane, uint64_t address) const {
    uint64_t cell = (end - 1 - address) / cellBytes;
    return storage.data() + (cell * warpSize + lane) * cellBytes +
           address % cellBytes;
  }

  bool isUntouched() const { return storage.size() == 0; }
  uint64_t pointer(unsigned lane) const { return end - used[lane]; }
  void setPointer(unsigned lane, uint64_t address) {
    used[lane] = end - address;
  }
  bool contains(unsigned lane, uint64_t address, uint64_t size) const {
    return address >= pointer(lane) && address + size <= end;
  }

  /// Moves a lane's stack pointer down by `gap`, reserves `size` bytes below
  /// that, and returns their address.
  uint64_t push(unsigned lane, uint64_t gap, uint64_t size,
                uint64_t alignment) {
    uint64_t address =
        (pointer(lane) - gap - size) & -std::max<uint64_t>(alignment, 8);
    setPointer(lane, address);
    if (used[lane] > storage.size() / warpSize)
      grow(used[lane]);
    // Poisoning all of a huge frame on each call would cost more than the call.
    for (uint64_t done = 0; done < std::min<uint64_t>(size, 1024); done += 8)
      std::memset(at(lane, address + done), 0, 8);
    return address;
  }

  /// The same, where the padding that aligns them is a part of `gap`.
  uint64_t pushWithin(unsigned lane, uint64_t gap, uint64_t size,
                      uint64_t alignment) {
    uint64_t bottom = pointer(lane) - gap - size;
    uint64_t padding = -bottom & (std::max<uint64_t>(alignment, 8) - 1);
    return push(lane, gap - padding, size + padding, 8) + padding;
  }

  /// The depth of each lane's stack, in bytes.
  std::array<uint32_t, warpSize> used{};

private:
  void grow(uint64_t bytes) {
    Storage larger(
        std::max(alignUp(bytes, 256) * warpSize, 2 * storage.size()));
    std::copy_n(storage.data(), storage.size(), larger.data());
    storage = std::move(larger);
  }

  Storage storage;
};

} // namespace gpusim::ptx
