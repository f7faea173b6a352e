// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Compiles IR with LLVM's back ends, in this process.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <string>

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace warpstack::package {

/// For the module's triple, with position-independent code.
llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
createMachine(const llvm::Module &module, llvm::StringRef processor,
              llvm::StringRef features);

/// PTX for NVPTX, and a relocatable object for any other target.
llvm::Expected<std::string> emitCode(llvm::Module &module,
                                     llvm::TargetMachine &machine);

} // namespace warpstack::package
