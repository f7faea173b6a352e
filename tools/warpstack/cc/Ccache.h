// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Working with ccache, on either side of `warpstack cc`.
#pragma once

#include "tools/warpstack/cc/Invocation.h"

namespace warpstack {

bool isCcache(llvm::StringRef program);

/// The command in which `ccache` runs `warpstack cc OPTIONS`, and so takes it
/// for the compiler.
std::vector<std::string> withCcacheOutside(llvm::StringRef ccache,
                                           llvm::ArrayRef<const char *> options,
                                           const Invocation &invocation);

/// Whether ccache is preprocessing, to find what a compile depends on.
bool preprocessesForCcache(const Invocation &invocation);

/// Adds to the output what ccache cannot see: the real compiler, the plugins,
/// and the source as a device's compile has it.
llvm::Expected<int> preprocessForCcache(const Invocation &invocation,
                                        const AddedFlags &flags);

} // namespace warpstack
