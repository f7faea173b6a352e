// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What -debug-only=NAME and -stats show. A file that uses this defines
// DEBUG_TYPE as its pass's name.
#pragma once

#include "llvm/ADT/Statistic.h"
#include "llvm/Support/Debug.h"
#include "llvm/Support/raw_ostream.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the text is a chain of <<.
/// Counts one change in a STATISTIC, and describes it.
#define WARPSTACK_TRACE(statistic, text)                                       \
  do {                                                                         \
    ++statistic;                                                               \
    LLVM_DEBUG(llvm::dbgs() << DEBUG_TYPE ": " << text << '\n');               \
  } while (false)
// NOLINTEND(bugprone-macro-parentheses)

namespace warpstack {

/// An LLVM that has assertions does this itself, as it ends.
void printStatisticsIfAsked();

} // namespace warpstack
