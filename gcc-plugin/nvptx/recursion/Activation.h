// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What a recursive call must keep on the soft stack for its caller.
#pragma once

#include "gcc-plugin/nvptx/ptx/Ptx.h"

namespace warpstack::gcc::nvptx {

/// The registers that are live across one call, and their places in memory.
class Activation {
public:
  /// `perLane`: the lanes of the warp, which share the stack, may differ in it.
  void add(const Statement &declaration, bool perLane);

  /// A multiple of the stack's alignment.
  uint64_t bytes() const;

  /// The record is `offset` bytes above %stack.
  void save(Statements &code, uint64_t offset) const;
  void restore(Statements &code, uint64_t offset) const;

private:
  struct Slot {
    std::string name;
    /// Such as ".v2.u32".
    std::string type;
    uint64_t valueBytes = 0;
    bool perLane = false;

    uint64_t bytes() const;
  };

  void transfer(Statements &code, uint64_t offset, const char *value,
                const char *predicate) const;

  /// Widest first, so that none needs padding.
  std::vector<Slot> slots;
};

} // namespace warpstack::gcc::nvptx
