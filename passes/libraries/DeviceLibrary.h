// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Links device code that the plugin carries as bitcode.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace llvm {
class Function;
class GlobalValue;
class Module;
} // namespace llvm

namespace warpstack {

/// Brings in the definitions that the module lacks, and no others. They take
/// the module's processor and are private to it, but weak variables stay
/// shared between units. Returns the new functions.
std::vector<llvm::Function *> linkDeviceLibrary(llvm::Module &module,
                                                llvm::StringRef bitcode);

/// While this lives, the chosen symbols among those that are named as the file
/// library's functions have no names, so that a link leaves them alone.
class FileNamesAside {
public:
  FileNamesAside(llvm::Module &module,
                 llvm::function_ref<bool(const llvm::GlobalValue &)> isChosen);
  ~FileNamesAside();

private:
  std::vector<std::pair<llvm::GlobalValue *, std::string>> symbols;
};

} // namespace warpstack
