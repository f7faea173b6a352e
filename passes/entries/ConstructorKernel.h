// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Gives AMD's device constructors the file service, without which they could
// not even print.
//
// libomptarget runs them by launching a kernel of a fixed name. The back end
// makes that, after the plugin has given kernels their entries, unless the
// module already has one.
#pragma once

#include "passes/support/CallGraph.h"

namespace warpstack {

constexpr const char *ConstructorLists[] = {"llvm.global_ctors",
                                            "llvm.global_dtors"};

/// The functions of one of those lists, by rising priority.
std::vector<llvm::Function *>
listConstructors(const llvm::GlobalVariable &list);
/// Takes functions off both lists.
void removeConstructors(
    llvm::Module &module,
    llvm::function_ref<bool(const llvm::Function &)> isUnwanted);

/// Does nothing unless some constructor may reach the file library.
void defineConstructorKernel(llvm::Module &module, const Target &target,
                             Scope scope);

} // namespace warpstack
