// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// LLVM's bitcode reader and back ends end the process on some bad inputs.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace warpstack::package {

/// Runs `action`, and turns a fatal error, a crash or a failed allocation in it
/// into an error that starts with `what`. What the action held then is leaked,
/// and whatever it was changing must not be used or destroyed.
llvm::Error guarded(const llvm::Twine &what,
                    llvm::function_ref<llvm::Error()> action);

} // namespace warpstack::package
