// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Memory that other threads may see, taken and given back in LIFO order.
//
// Clang asks OpenMP's runtime for it, with __kmpc_alloc_shared and
// __kmpc_free_shared. Calls that the OpenMP optimizer must not see become calls
// to two markers with the same signatures. Both kinds end on the soft stack.
#pragma once

#include "llvm/IR/Instructions.h"

namespace warpstack {

/// The call `ptr allocate(i64 bytes)`, or null.
llvm::CallInst *asScopedAllocation(llvm::Value *value);
/// The call `void release(ptr, i64 bytes)`, or null.
llvm::CallInst *asScopedRelease(llvm::Value *value);
bool isScopedAllocationFunction(const llvm::Function &function);
/// Whether the OpenMP optimizer may still remove the allocation.
bool isOpenMpAllocation(const llvm::CallInst &allocation);

/// Keeps the OpenMP runtime's allocator from being inlined, and hides from the
/// optimizer the allocations that it would mishandle.
void protectScopedAllocations(llvm::Module &module);

/// Drops the declarations, once no call is left.
void removeScopedAllocationFunctions(llvm::Module &module);

} // namespace warpstack
