// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Calls into runtime-stubs/device/clang/EntrySupport.cpp, and the linking of
// it.
#pragma once

#include "passes/targets/Target.h"

#include "llvm/ADT/StringMap.h"

namespace warpstack {

/// How the name of each variable with a site's text starts.
constexpr char SiteName[] = "__warpstack_site";

/// A thread's stack, as pointers into global memory. It grows down.
struct Stack {
  llvm::Value *pointer = nullptr;
  llvm::Value *limit = nullptr;
};

class EntrySupport {
public:
  EntrySupport(llvm::Module &module, const Target &target)
      : target(target), module(module) {}

  llvm::PointerType *stackPointerType() const {
    return llvm::PointerType::get(module.getContext(), GlobalAddressSpace);
  }

  /// Calls the function whose name is `__warpstack_` and `name`. It gets stack
  /// pointers and limits as numbers.
  llvm::CallInst *call(llvm::IRBuilderBase &builder, llvm::StringRef name,
                       llvm::Type *result,
                       llvm::ArrayRef<llvm::Value *> arguments = {});
  /// The text as a device string.
  llvm::Constant *site(llvm::StringRef text);
  /// The same for a check, whose text `finishCheckSites` replaces.
  llvm::Constant *checkSite(llvm::StringRef text);
  void
  finishCheckSites(llvm::function_ref<std::string(llvm::StringRef)> extend);

  /// The whole stack of the slice at this address.
  Stack stackInSlice(llvm::IRBuilderBase &builder, llvm::Value *slice,
                     llvm::Value *sliceBytes) const;
  /// The slice's stack as the last function that published it left it. It is
  /// full if the thread has moved on to a segment.
  Stack lookUpStack(llvm::IRBuilderBase &builder, llvm::StringRef siteText);
  void publish(llvm::IRBuilderBase &builder, const Stack &stack) const;

  /// Calls such a function that gives a stack.
  Stack callForStack(llvm::IRBuilderBase &builder, llvm::StringRef name,
                     llvm::ArrayRef<llvm::Value *> arguments);

  /// Brings in what has been called, and inlines the small functions.
  void link();

  const Target &target;

private:
  llvm::Module &module;
  llvm::StringMap<llvm::Constant *> sites;
  /// In the order of their first use, so that the output is reproducible.
  std::vector<std::pair<std::string, llvm::GlobalVariable *>> checkSites;
  llvm::StringMap<llvm::GlobalVariable *> checkSiteByText;
  bool isUsed = false;
};

} // namespace warpstack
