// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Simulated memory is kept XORed with the poison pattern. Untouched pages,
// which the system supplies as zeros, therefore read as poison at no cost.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace gpusim {

constexpr uint8_t poisonByte = 0xa5;
constexpr uint64_t poison = poisonByte * uint64_t{0x0101010101010101};

constexpr uint64_t alignUp(uint64_t value, uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

/// Zeroed host memory. If it is large, it is committed only when touched.
class Storage {
public:
  Storage() = default;
  /// Throws std::bad_alloc.
  explicit Storage(size_t size, bool pageAligned = false);
  /// Memory that holds the poison itself, and is still committed only when it
  /// is written. Throws std::bad_alloc.
  static Storage poisoned(size_t size);
  Storage(Storage &&other) noexcept { *this = std::move(other); }
  Storage &operator=(Storage &&other) noexcept;
  ~Storage();

  uint8_t *data() const { return bytes; }
  size_t size() const { return length; }

private:
  uint8_t *bytes = nullptr;
  size_t length = 0;
  bool mapped = false;
};

/// A view of simulated or host memory, which undoes the XOR if there is one.
struct Bytes {
  uint8_t *data;
  /// `poison` for simulated memory, 0 for memory that the host reads directly.
  uint64_t key;

  static Bytes ofHost(const void *pointer) {
    return {static_cast<uint8_t *>(const_cast<void *>(pointer)), 0};
  }

  void copyFrom(Bytes source, size_t size) const;
  /// Stores `count` copies of the low `width` bytes of `value`.
  void fill(uint64_t value, unsigned width, size_t count) const;
};

} // namespace gpusim
