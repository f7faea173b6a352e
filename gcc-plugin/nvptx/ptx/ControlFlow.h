// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Where control goes in a function's body, and which registers it carries.
#pragma once

#include "gcc-plugin/nvptx/ptx/Function.h"

#include <map>

namespace warpstack::gcc::nvptx {

/// For each statement, the indices of those that may run next.
std::vector<std::vector<size_t>> findSuccessors(const Statements &body);

/// Whether the statement ends the thread, as a call to abort does.
bool neverContinues(const Statement &statement);

/// The instruction that takes a call's result, or null.
const Statement *resultOf(const Statement &callBlock);

/// For each of the given statements, the declarations of the registers whose
/// values must outlast it, in the order of their declaration.
std::map<size_t, std::vector<const Statement *>>
findLiveAcross(const Function &function, const std::vector<size_t> &statements);

/// The registers that may differ between the lanes of a warp even when it is
/// outside any simd region.
std::set<std::string> findLaneRegisters(const Function &function);

} // namespace warpstack::gcc::nvptx
