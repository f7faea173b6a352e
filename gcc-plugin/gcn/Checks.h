// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The checks on frames and on dynamic allocations.
#pragma once

#include "gcc-plugin/frames/SiteTable.h"
#include "gcc-plugin/gcn/Function.h"

namespace warpstack::gcc::gcn {

/// What stands for the check of an alloca until the assembly is rewritten. Its
/// operands are a free register, the low half of the stack pointer, and the two
/// halves of the size.
constexpr char AllocationMark[] = "__warpstack_check";

class Checks {
public:
  explicit Checks(const Unit &unit) : sites(unit) {}

  /// Checks the frame from the stack pointer, before any register is saved.
  std::string checkFrame(Function &function);
  /// Replaces each AllocationMark.
  void checkAllocations(Function &function);

  /// Defines the strings that the checks refer to.
  std::string definitions() const;

private:
  /// Fails if scc is set. `missing` then puts the shortfall in vcc.
  std::string failIfSet(Function &function, bool isNear,
                        const std::string &missing, std::string_view location);

  SiteTable sites;
  unsigned labels = 0;
};

} // namespace warpstack::gcc::gcn
