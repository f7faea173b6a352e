// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The heap's small blocks that are free. Each size has many lists, so that a
// whole grid can allocate at once, and no thread ever waits for another.
#pragma once

#include "runtime-stubs/device/Target.h"

namespace warpstack::device {

/// What comes before each block of the heap.
struct alignas(16) BlockHeader {
  /// In a small block that is free, the next one. In a large block, its first
  /// granule in the high half and their number in the low. Before an address
  /// that was aligned further, the address of its block.
  uint64_t link;
  /// The list that a small block goes back to, or one of these.
  enum : uint32_t { Large = UINT32_MAX, Aligned = UINT32_MAX - 1 };
  uint32_t list;
  enum : uint32_t { Live = 0x6576694c, Free = 0x65657246 };
  uint32_t state;
};

/// A stack of blocks. Its word also counts changes, so that a thread can tell a
/// block that has come back from one that never left.
class FreeList {
public:
  BlockHeader *pop() {
    for (uint64_t seen = fetchAndAdd(&word, 0); topOf(seen);) {
      BlockHeader *top = topOf(seen);
      // The link is as new as the word, and so is the block's memory.
      fenceDevice();
      uint64_t found =
          exchangeIfEqual(&word, seen, after(seen, fetchAndAdd(&top->link, 0)));
      if (found == seen)
        return top;
      seen = found;
    }
    return nullptr;
  }

  void push(BlockHeader &block) {
    for (uint64_t seen = fetchAndAdd(&word, 0);;) {
      block.link = reinterpret_cast<uint64_t>(topOf(seen));
      uint64_t found = replaceTop(seen, block);
      if (found == seen)
        return;
      seen = found;
    }
  }

  /// Makes a chain of blocks the list, unless it has some already.
  bool fill(BlockHeader &first) {
    uint64_t seen = fetchAndAdd(&word, 0);
    return !topOf(seen) && replaceTop(seen, first) == seen;
  }

private:
  /// An address has at most 49 bits, of which the last 4 are zero.
  enum { CountBits = 19, SpareBits = 4 };

  static BlockHeader *topOf(uint64_t word) {
    return at<BlockHeader>(word >> CountBits << SpareBits);
  }
  static uint64_t after(uint64_t word, uint64_t top) {
    return top >> SpareBits << CountBits |
           ((word + 1) & ((1 << CountBits) - 1));
  }
  uint64_t replaceTop(uint64_t seen, BlockHeader &top) {
    // This thread's stores must not land on the next owner's.
    fenceDevice();
    return exchangeIfEqual(&word, seen,
                           after(seen, reinterpret_cast<uint64_t>(&top)));
  }

  uint64_t word;
};

} // namespace warpstack::device
