// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Which of GCC's sets of amdgcn libraries a command links.
#pragma once

#include "tools/warpstack/Toolchains.h"
#include "tools/warpstack/cc/Invocation.h"

namespace warpstack {

struct AmdProcessor {
  std::string name;
  /// The command names another, which this generic target covers.
  bool isSubstitute = false;
};

/// Fails, with the names that would do, if there are no libraries for it.
llvm::Expected<AmdProcessor> chooseAmdProcessor(const Invocation &invocation,
                                                const Toolchain &toolchain);

} // namespace warpstack
