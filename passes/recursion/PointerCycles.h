// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Makes direct calls of those through pointers that may close a cycle, so that
// the cycle can become a loop:
//
//   p(x);   becomes   p == f ? f(x) : p == g ? g(x) : p(x);
#pragma once

#include "passes/support/CallGraph.h"

namespace warpstack {

void resolvePointerCycles(llvm::Module &module, const Target &target,
                          Scope scope);

} // namespace warpstack
