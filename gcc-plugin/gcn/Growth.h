// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The code by which a check that fails goes on in another segment.
//
// A function whose frame does not fit is started again in the next segment, and
// returns through a routine that undoes the move. So frames that fit pay
// nothing. An allocation that does not fit moves the stack pointer alone.
#pragma once

#include "gcc-plugin/gcn/Convention.h"

namespace warpstack::gcc::gcn {

/// Two scalar registers, or numbers.
struct Wide {
  std::string low, high;
};

/// From a function's start to `body`, which follows its check. `label` is free.
std::string restartInSegment(const Function &function, const std::string &site,
                             const std::string &label, const std::string &body);

/// Moves `pointer` to a segment with room for `bytes`.
std::string moveOn(const Function &function, const Wide &pointer,
                   const Wide &bytes, const std::string &site);
/// Sets the limit for `pointer`.
std::string moveBack(const Wide &pointer);

/// libgomp ends its workers itself, so each region and task gives back the
/// segments that it leaves, as the kernel does.
void releaseAtEnds(Function &function);

/// The routines that all this calls: most go in the archive's member that has
/// the rest, and the others in the program.
std::string writeGrowthSupport(const Target &target,
                               const std::vector<Function> &functions);

} // namespace warpstack::gcc::gcn
