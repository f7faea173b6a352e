// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What a call passes and takes, and whether a function agrees.
#pragma once

#include "gcc-plugin/nvptx/ptx/Function.h"

namespace warpstack::gcc::nvptx {

/// Such as ".u64".
std::string typeOf(const Statement &instruction);

struct Argument {
  std::string type;
  std::string value;
};
std::vector<Argument> argumentsOf(const Statement &callBlock);

/// The store that precedes each `ret` of a function with a result.
const Statement *findResultStore(const Function &function);

/// Calls without a prototype need not.
bool matchesSignature(const Statement &callBlock, const Function &callee);

} // namespace warpstack::gcc::nvptx
