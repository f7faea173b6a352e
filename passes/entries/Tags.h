// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Writes each kernel's tag and the unit's symbol table.
#pragma once

#include "passes/frames/StackNeeds.h"

namespace warpstack {

bool hasTag(const llvm::Function &kernel);

/// Collects the kernels, then writes everything at once.
class TagWriter {
public:
  TagWriter(llvm::Module &module, const Target &target)
      : module(module), target(target) {}

  /// Call it while the kernel has only its own arguments.
  void add(llvm::Function &kernel, const Reach &reach);
  void finish();

private:
  void define(const llvm::Twine &name, llvm::StringRef bytes,
              llvm::GlobalValue::LinkageTypes linkage);

  llvm::Module &module;
  const Target &target;
  std::vector<llvm::GlobalValue *> records;
  std::string names;
};

} // namespace warpstack
