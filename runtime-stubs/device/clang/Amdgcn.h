// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Target.h for Clang on AMDGCN, and what only Clang's entries need. It serves
// both sizes of wave and every version of code object.
#pragma once

#include "entry-abi/BlockContext.h"
#include "entry-abi/LaunchBlock.h"

#define WARPSTACK_SHARED __attribute__((address_space(3)))
#define WARPSTACK_GLOBAL __attribute__((address_space(1)))

extern "C" {
/// The kernel that runs constructors is the back end's, and has no group
/// memory.
[[gnu::weak]] volatile warpstack::abi::BlockContext
    __warpstack_constructor_block;
/// abi::LastWordsSymbol.
[[gnu::weak]] volatile warpstack::abi::LastWords __warpstack_last_words;
/// Clang has no builtin for it.
uint64_t __warpstack_dispatch_id() asm("llvm.amdgcn.dispatch.id");
}

namespace warpstack::device {

constexpr bool HostServesKernels = true;

/// The start of HSA's kernel dispatch packet.
struct DispatchPacket {
  uint16_t header, setup;
  uint16_t blockSize[3], reserved;
  uint32_t gridThreads[3];
  uint32_t privateBytes, groupBytes;
  uint64_t kernelObject, arguments;
};

inline const auto &dispatchPacket() {
  return *(const __attribute__((address_space(4)))
           DispatchPacket *)__builtin_amdgcn_dispatch_ptr();
}

inline bool hasBlockContext() {
  return dispatchPacket().groupBytes >= sizeof(abi::BlockContext);
}
inline auto &blockContext() {
  uint32_t end = dispatchPacket().groupBytes & -alignof(abi::BlockContext);
  return *reinterpret_cast<WARPSTACK_SHARED volatile abi::BlockContext *>(
      end - sizeof(abi::BlockContext));
}
constexpr bool ConstructorsUseBlockContext = false;
inline auto &constructorContext() { return __warpstack_constructor_block; }

[[gnu::always_inline]] inline Index threadIndex() {
  return {__builtin_amdgcn_workitem_id_x(), __builtin_amdgcn_workitem_id_y(),
          __builtin_amdgcn_workitem_id_z()};
}
inline Index blockIndex() {
  return {__builtin_amdgcn_workgroup_id_x(), __builtin_amdgcn_workgroup_id_y(),
          __builtin_amdgcn_workgroup_id_z()};
}
[[gnu::always_inline]] inline Index blockSize() {
  const auto &size = dispatchPacket().blockSize;
  return {size[0], size[1], size[2]};
}
inline Index gridSize() {
  const auto &threads = dispatchPacket().gridThreads;
  Index block = blockSize();
  // Division is slow, and most grids have one dimension.
  if (__builtin_expect(threads[1] == block.y && threads[2] == block.z, true))
    return {threads[0] / block.x, 1, 1};
  return {threads[0] / block.x, threads[1] / block.y, threads[2] / block.z};
}

/// Blocks start in order, so the slot of an earlier one is likely to be free.
inline uint32_t firstSlotToTry(uint32_t slots) {
  Index block = blockIndex();
  return (block.x + block.y + block.z) % slots;
}

/// Nothing after LLVM moves loads, and LLVM needs to know the address is valid.
inline uint64_t opaque(uint64_t number) { return number; }

/// Differs from one launch to the next: the packet's address tells the queue,
/// and its number the lap.
inline uint64_t launchNumber() {
  return (uint64_t)__builtin_amdgcn_dispatch_ptr() ^
         __builtin_rotateleft64(__warpstack_dispatch_id(), 40);
}

/// Within the caller's frame in private memory, which grows up.
[[gnu::always_inline]] inline uint32_t hardwareStackPointer() {
  char local;
  uint32_t address;
  asm volatile(""
               : "=v"(address)
               : "0"((__attribute__((address_space(5))) char *)&local));
  return address;
}

/// What the thread uses beyond its entry's frame, whose pointer is given. A
/// frame may save over a hundred registers above its locals.
[[gnu::always_inline]] inline uint32_t hardwareStackUsed(uint32_t atEntry) {
  constexpr uint32_t SavedRegisterBytes = 512;
  return hardwareStackPointer() - atEntry + SavedRegisterBytes;
}

template <typename Word>
inline Word exchangeIfEqual(Word *word, Word expected, Word desired) {
  __scoped_atomic_compare_exchange_n((WARPSTACK_GLOBAL Word *)word, &expected,
                                     desired, /*weak=*/false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  return expected;
}
inline uint32_t compareAndSwap(uint32_t *word, uint32_t expected,
                               uint32_t desired) {
  return exchangeIfEqual(word, expected, desired);
}
template <typename Word>
inline Word fetchAndAdd(Word *word, uint64_t amount) {
  return __scoped_atomic_fetch_add((WARPSTACK_GLOBAL Word *)word, amount,
                                   __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}
inline uint32_t fetchAndOr(uint32_t *word, uint32_t bits) {
  return __scoped_atomic_fetch_or((WARPSTACK_GLOBAL uint32_t *)word, bits,
                                  __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}
inline uint32_t loadFresh(const uint32_t *word) {
  return *static_cast<const volatile uint32_t *>(word);
}

/// Changes a zero word, and then sees what its last holder stored. Gives what
/// the word was.
inline uint32_t acquireWord(uint32_t *word, uint32_t value) {
  uint32_t old = 0;
  __scoped_atomic_compare_exchange_n((WARPSTACK_GLOBAL uint32_t *)word, &old,
                                     value, /*weak=*/false, __ATOMIC_ACQUIRE,
                                     __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  return old;
}

inline void fenceBlock() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
}
inline void acquireInBlock() {
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
inline void fenceDevice() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
inline void fenceSystem() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); }
inline void synchronizeBlock() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

/// A barrier, which gives every thread the first one's `value`. If the context
/// has no room of its own, this borrows a word that the kernel has yet to use.
inline uint32_t fromFirstThread(bool isFirst, uint32_t value, uint32_t) {
  if (isFirst)
    blockContext().claimedSlot = value;
  synchronizeBlock();
  value = blockContext().claimedSlot;
  synchronizeBlock();
  return value;
}

/// Out of line, since on GFX11 a trap is many instructions.
[[noreturn, gnu::noinline]] inline void trap() { __builtin_trap(); }

/// For when there is no fault record. The runtime prints the message.
[[noreturn]] inline void fail(const char *message, const char *site) {
  __warpstack_last_words.site = reinterpret_cast<uint64_t>(site);
  __warpstack_last_words.message = reinterpret_cast<uint64_t>(message);
  fenceSystem();
  trap();
}

} // namespace warpstack::device
