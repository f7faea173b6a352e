// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The plugin's passes, by name and in their order.
#pragma once

#include "passes/support/CallGraph.h"

#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/PassManager.h"

#include <functional>

namespace warpstack {

enum class Stage {
  /// Before the optimizer, while the code is as the front end wrote it.
  Prepare,
  /// After it, so that only what it could not remove is moved.
  Lower,
};

/// What a pipeline knows of the modules that will pass through it.
struct Placement {
  Scope scope = Scope::OneUnit;
  /// Whether a device link will lower the module, where it sees every caller.
  std::function<bool(const llvm::Module &, const Target &)> leavesToLink =
      nullptr;
};

void addStage(llvm::ModulePassManager &passes, Stage stage,
              const Placement &placement);

/// Returns false if no pass has that name.
bool addPassByName(llvm::ModulePassManager &passes, llvm::StringRef name,
                   const Placement &placement);

/// For -print-after and its kin.
void registerPassNames(llvm::PassInstrumentationCallbacks &callbacks);

} // namespace warpstack
