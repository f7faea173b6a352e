// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// All that device code asks of the hardware and the compiler. The rest of this
// folder is freestanding C++ that any of the compilers can build.
//
// Each variant defines, in namespace warpstack::device:
//   bool HostServesKernels: whether a kernel may wait for the host to allocate
//   Index threadIndex(), blockIndex()
//   uint32_t compareAndSwap(uint32_t *, uint32_t expected, uint32_t desired)
//   Word exchangeIfEqual(the same), of which GCC's warp makes one attempt
//   Word fetchAndAdd(Word *, uint64_t)
//   uint32_t fetchAndOr(uint32_t *, uint32_t)
//   uint32_t loadFresh(const uint32_t *), which no cache serves
//   void fenceDevice(), fenceSystem()
//   [[noreturn]] void trap()
#pragma once

#include <stdint.h>

namespace warpstack::device {

struct Index {
  uint32_t x, y, z;
};

/// Every address in the ABI is one of global or host-mapped memory.
template <typename T>
inline T *at(uint64_t address) {
  return reinterpret_cast<T *>(address);
}

} // namespace warpstack::device

#if defined(__clang__) && defined(__AMDGPU__)
#include "runtime-stubs/device/clang/Amdgcn.h"
#elif defined(__clang__)
#include "runtime-stubs/device/clang/Nvptx.h"
#else
#include "runtime-stubs/device/gcc/Target.h"
#endif
