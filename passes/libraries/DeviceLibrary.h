// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Links device code that the plugin carries as bitcode.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace warpstack {

/// Brings in the definitions that the module lacks, and no others. They take
/// the module's processor and are private to it, but weak variables stay
/// shared between units. Returns the new functions.
std::vector<llvm::Function *> linkDeviceLibrary(llvm::Module &module,
                                                llvm::StringRef bitcode);

} // namespace warpstack
