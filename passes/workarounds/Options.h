// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Workarounds that are options of the compiler's process.
#pragma once

#include "passes/workarounds/Switch.h"

#include "llvm/Support/CommandLine.h"

namespace warpstack {

struct Setting {
  workarounds::OfLlvm workaround;
  llvm::StringLiteral name, value;
};

/// Null if the workaround is off, or after an error.
llvm::cl::Option *findOption(llvm::Module &module, const Setting &setting);

/// The user's own value stands.
void setOption(llvm::Module &module, const Setting &setting);

} // namespace warpstack
