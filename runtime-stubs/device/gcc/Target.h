// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Target.h for GCC. The host compiler parses this, and only an offload compiler
// emits code for it, so the build says which one that will be.
#pragma once

#ifdef WARPSTACK_GCC_AMDGCN
#include "runtime-stubs/device/gcc/Amdgcn.h"
#else
#include "runtime-stubs/device/gcc/Nvptx.h"
#endif

namespace warpstack::device {

// Where a warp is one thread, GCC has one lane do these for all.
template <typename Word>
inline Word exchangeIfEqual(Word *word, Word expected, Word desired) {
  return __sync_val_compare_and_swap(word, expected, desired);
}
template <typename Word>
inline Word fetchAndAdd(Word *word, uint64_t amount) {
  return __atomic_fetch_add(word, amount, __ATOMIC_RELAXED);
}
inline uint32_t fetchAndOr(uint32_t *word, uint32_t bits) {
  return __atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
}

} // namespace warpstack::device
