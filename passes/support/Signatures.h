// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Gives functions other parameters.
#pragma once

#include "llvm/IR/Instructions.h"

namespace warpstack {

struct Parameter {
  llvm::Type *type;
  llvm::StringRef name;
};

/// Moves the body into a new, unnamed function that takes `extra` after the
/// others. The old function is left as a declaration with all its uses.
llvm::Function &moveBody(llvm::Function &function,
                         llvm::ArrayRef<Parameter> extra);

/// The same, for a function whose parameters have these types. Where one
/// differs in its address space, the body casts it back.
llvm::Function &moveBodyCasting(llvm::Function &function,
                                llvm::ArrayRef<llvm::Type *> types);

/// Gives a new function the processor of another.
void copyProcessor(const llvm::Function &from, llvm::Function &to);

/// Replaces the call with one to `callee` that also passes `extra`.
llvm::CallInst &extendCall(llvm::CallInst &call, llvm::Function &callee,
                           llvm::ArrayRef<llvm::Value *> extra);

/// Gives a declaration the body `return callee(arguments...);`.
llvm::CallInst &defineAsForwarder(llvm::Function &function,
                                  llvm::FunctionCallee callee);

} // namespace warpstack
