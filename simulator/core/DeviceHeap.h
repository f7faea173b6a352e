// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "core/AddressSpace.h"

namespace gpusim {

/// The heap behind a kernel's malloc. Each block is an allocation of its own,
/// so that its bounds are checked.
class DeviceHeap {
public:
  DeviceHeap(AddressSpace &memory, Owner owner)
      : memory(memory), owner(owner) {}

  /// Returns 0 if the heap is full.
  uint64_t allocate(uint64_t size) {
    if (size > capacity || used + footprint(size) > capacity)
      return 0;
    used += footprint(size);
    return memory
        .allocate(MemoryKind::Heap, owner, std::max<uint64_t>(size, 1), granule)
        .base;
  }

  /// Returns false unless `address` is a live block of this heap.
  bool release(uint64_t address) {
    const Allocation *block = memory.find(address);
    if (!block || block->base != address || block->kind != MemoryKind::Heap ||
        block->owner.context != owner.context)
      return false;
    used -= footprint(block->size);
    memory.release(address);
    return true;
  }

  uint64_t capacity = uint64_t{8} << 20;

private:
  static constexpr uint64_t granule = 16;

  static uint64_t footprint(uint64_t size) {
    return std::max(alignUp(size, granule), granule);
  }

  AddressSpace &memory;
  Owner owner;
  uint64_t used = 0;
};

} // namespace gpusim
