// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Calls into runtime-stubs/device/clang/EntrySupport.cpp, and the linking of
// it.
#pragma once

#include "passes/targets/Target.h"

#include "llvm/ADT/StringMap.h"

namespace warpstack {

/// A thread's stack, as pointers into global memory. It grows down.
struct Stack {
  llvm::Value *pointer = nullptr;
  llvm::Value *limit = nullptr;
};

class EntrySupport {
public:
  EntrySupport(llvm::Module &module, const Target &target)
      : module(module), target(target) {}

  llvm::PointerType *stackPointerType() const {
    return llvm::PointerType::get(module.getContext(), GlobalAddressSpace);
  }

  /// Calls the function whose name is `__warpstack_` and `name`.
  llvm::CallInst *call(llvm::IRBuilderBase &builder, llvm::StringRef name,
                       llvm::Type *result,
                       llvm::ArrayRef<llvm::Value *> arguments = {});
  /// The text as a device string.
  llvm::Constant *site(llvm::StringRef text);

  /// The whole stack of the slice at this address.
  Stack stackInSlice(llvm::IRBuilderBase &builder, llvm::Value *slice,
                     llvm::Value *sliceBytes) const;
  /// The stack as the last function that published it left it.
  Stack lookUpStack(llvm::IRBuilderBase &builder, llvm::StringRef siteText);
  void publish(llvm::IRBuilderBase &builder, const Stack &stack) const;

  /// Reports an overflow unless `bytes` fit, and leaves the builder on the path
  /// where they do. The builder must be before an instruction.
  void checkRoom(llvm::IRBuilderBase &builder, const Stack &stack,
                 llvm::Value *bytes, llvm::StringRef siteText);

  /// Brings in what has been called, and inlines the small functions.
  void link();

private:
  llvm::Module &module;
  const Target &target;
  llvm::StringMap<llvm::Constant *> sites;
  bool isUsed = false;
};

} // namespace warpstack
