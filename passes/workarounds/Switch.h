// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Whether a workaround is to be done, by its row in the table.
#pragma once

#include "entry-abi/workarounds/Llvm.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

namespace warpstack {

/// Host code serves either target.
inline bool isOn(workarounds::OfLlvm workaround, const llvm::Triple &triple) {
  return workaround->isOn(LLVM_VERSION_MAJOR,
                          triple.isNVPTX()    ? workarounds::Nvptx
                          : triple.isAMDGCN() ? workarounds::Amdgcn
                                              : workarounds::Both);
}

inline bool isOn(workarounds::OfLlvm workaround, const llvm::Module &module) {
  return isOn(workaround, llvm::Triple(module.getTargetTriple()));
}

/// For a workaround that does not find what it patches.
inline void reportMismatch(llvm::Module &module, llvm::StringRef workaround,
                           const llvm::Twine &what) {
  module.getContext().emitError("warpstack: the workaround '" + workaround +
                                "' does not fit LLVM " +
                                LLVM_VERSION_STRING ": " + what);
}

} // namespace warpstack
