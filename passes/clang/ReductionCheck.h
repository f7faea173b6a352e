// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Clang 19 reduces across GPU threads with helpers that know only constant
// sizes. Given a variable length, it crashes, loops or drops all but one
// element. It refuses that only for targets without variable-length arrays, and
// with this plugin there are none.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
} // namespace clang

namespace warpstack {

/// Reports each such reduction that would be compiled for the device.
std::unique_ptr<clang::ASTConsumer> createReductionCheck();

} // namespace warpstack
