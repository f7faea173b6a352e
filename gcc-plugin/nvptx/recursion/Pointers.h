// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Cycles that go through pointers.
#pragma once

#include "gcc-plugin/frames/CallGraph.h"
#include "gcc-plugin/nvptx/Checks.h"

namespace warpstack::gcc::nvptx {

/// Makes direct calls of those that may close a cycle, so that it can become a
/// loop: `p(x)` becomes `p == f ? f(x) : p == g ? g(x) : p(x)`. Gives each
/// function the edges of its other calls through pointers, to the functions of
/// the right type.
CallGraph resolvePointerCycles(std::vector<Function> &functions, Sites &sites);

} // namespace warpstack::gcc::nvptx
