// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the heap asks of the compiler and of its toolchain's heap, which serves
// a kernel that has no pool.
//
// Each variant defines, in namespace warpstack::device:
//   uint64_t __warpstack_heap_launch()  the launch block, or zero
//   uint32_t threadNumber()             the same in all lanes of one thread
//   void *takeStock(size_t), void freeStock(void *)
//   bool HasStockRealloc
#pragma once

#include "runtime-stubs/device/Target.h"

#include <stddef.h>

#ifdef __clang__
#include "runtime-stubs/device/clang/Block.h"
#elif !defined(WARPSTACK_GCC_AMDGCN)
/// The plugin defines it in the program's own unit.
extern "C" uint64_t __warpstack_launch_block();
#endif

namespace warpstack::device {

#ifdef __clang__
/// A kernel that reaches this gets an entry and a pool.
extern "C" [[gnu::noinline]] inline uint64_t __warpstack_heap_launch() {
  return hasEntry() ? blockContext().launchBlock : 0;
}
inline uint32_t threadNumber() { return linearThread() + 97 * blockIndex().x; }
#else
inline uint64_t __warpstack_heap_launch() {
#ifdef WARPSTACK_GCC_AMDGCN
  return launchBlock();
#else
  return __warpstack_launch_block();
#endif
}
inline uint32_t threadNumber() { return threadIndex().y + 33 * blockIndex().x; }
#endif

#if defined(__clang__) && defined(__AMDGPU__)
inline void *takeStock(size_t) { return nullptr; }
inline void freeStock(void *) {}
#else
inline void *takeStock(size_t bytes) { return __builtin_malloc(bytes); }
inline void freeStock(void *memory) { __builtin_free(memory); }
#endif

/// NVIDIA's driver does not tell a block's size. newlib notes it.
#ifdef __clang__
constexpr bool HasStockRealloc = false;
#else
constexpr bool HasStockRealloc = true;
#endif

} // namespace warpstack::device
