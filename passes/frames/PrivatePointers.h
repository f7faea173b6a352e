// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Turns pointers to private memory into generic ones.
//
// On AMDGCN a local has a 32-bit address in an address space of its own, which
// cannot reach the soft stack. Clang casts most such addresses to generic ones
// at once, but the optimizer undoes that, and the calling convention passes
// structures by private pointers. The back end finds the cheapest instructions
// again for whatever is made generic here.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/Instructions.h"

#include <string>

namespace warpstack {

/// Whether the operand is where a load, a store or an atomic operation goes.
bool isAddressOfAccess(const llvm::Use &use);

/// Gives the call the form of its intrinsic that suits its operands.
void redeclare(llvm::CallInst &call);

/// Never true on NVPTX, where allocas are generic.
bool isPrivatePointer(const llvm::Type &type, const llvm::Module &module);

/// Whether the call's callee will have had its parameters made generic.
using IsWidened = llvm::function_ref<bool(const llvm::CallBase &)>;

/// How the pointer, or one computed from it, gets to a place that must stay
/// private, as in "is stored to memory". Empty if it does not.
std::string findPrivateEscape(const llvm::Value &pointer,
                              IsWidened isWidened = nullptr);

/// Replaces a private pointer that does not escape, and erases it.
void replacePrivatePointer(llvm::Instruction &pointer, llvm::Value &generic);

/// Gives a local that does not escape a generic address. No such alloca may be
/// left for the back end.
void makeGeneric(llvm::AllocaInst &local);

} // namespace warpstack
