// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Target.h for Clang on NVPTX, and what only Clang's entries need.
#pragma once

#include "entry-abi/BlockContext.h"

extern "C" void __assertfail(const char *message, const char *file,
                             uint32_t line, const char *function,
                             __SIZE_TYPE__ characterSize);

#define WARPSTACK_SHARED __attribute__((address_space(3)))
#define WARPSTACK_GLOBAL __attribute__((address_space(1)))

extern "C" {
/// abi::BlockContextSymbol. Weak, so that linked units share one.
[[gnu::weak, clang::loader_uninitialized]] WARPSTACK_SHARED volatile warpstack::
    abi::BlockContext __warpstack_block;
}

namespace warpstack::device {

constexpr bool HostServesKernels = false;

inline bool hasBlockContext() { return true; }
inline auto &blockContext() { return __warpstack_block; }
constexpr bool ConstructorsUseBlockContext = true;
inline auto &constructorContext() { return __warpstack_block; }

#define WARPSTACK_READ_INDEX(name)                                             \
  Index {                                                                      \
    static_cast<uint32_t>(__nvvm_read_ptx_sreg_##name##_x()),                  \
        static_cast<uint32_t>(__nvvm_read_ptx_sreg_##name##_y()),              \
        static_cast<uint32_t>(__nvvm_read_ptx_sreg_##name##_z())               \
  }
inline Index threadIndex() { return WARPSTACK_READ_INDEX(tid); }
inline Index blockSize() { return WARPSTACK_READ_INDEX(ntid); }
inline Index blockIndex() { return WARPSTACK_READ_INDEX(ctaid); }
inline Index gridSize() { return WARPSTACK_READ_INDEX(nctaid); }
#undef WARPSTACK_READ_INDEX

/// Each multiprocessor starts in its own part of the table, which has as many
/// slots as it runs blocks, so the search is short.
inline uint32_t firstSlotToTry(uint32_t slots) {
  uint32_t multiprocessor = __nvvm_read_ptx_sreg_smid();
  return multiprocessor * slots / __nvvm_read_ptx_sreg_nsmid();
}

/// The same number, of which the optimizer knows nothing.
inline uint64_t opaque(uint64_t number) {
  asm volatile("" : "+l"(number));
  return number;
}

/// Differs from one launch to the next.
inline uint64_t launchNumber() {
  uint64_t number;
  asm("mov.u64 %0, %%gridid;" : "=l"(number));
  return number;
}

inline uint32_t shortLaunchKey() {
  uint32_t number;
  asm("mov.u32 %0, %%gridid;" : "=r"(number));
  return number ^ static_cast<uint32_t>(abi::BlockKeyMagic);
}

/// LLVM would write two instructions.
inline uint64_t multiplyAdd(uint32_t a, uint32_t b, uint64_t addend) {
  uint64_t sum;
  asm("mad.wide.u32 %0, %1, %2, %3;" : "=l"(sum) : "r"(a), "r"(b), "l"(addend));
  return sum;
}

/// Within the caller's frame on the hardware stack, which grows down.
[[gnu::always_inline]] inline uint32_t hardwareStackPointer() {
  char local;
  uint64_t address;
  asm volatile("cvta.to.local.u64 %0, %1;" : "=l"(address) : "l"(&local));
  return address;
}

/// What the thread uses beyond its entry's frame, whose pointer is given.
[[gnu::always_inline]] inline uint32_t hardwareStackUsed(uint32_t atEntry) {
  return atEntry - hardwareStackPointer();
}

// LLVM 22 would put a fence of the whole system before its own.
inline uint32_t compareAndSwap(uint32_t *word, uint32_t expected,
                               uint32_t desired) {
  uint32_t old;
  asm volatile("atom.cas.b32 %0, [%1], %2, %3;"
               : "=r"(old)
               : "l"(word), "r"(expected), "r"(desired)
               : "memory");
  return old;
}
template <typename Word>
inline Word fetchAndAdd(Word *word, uint64_t amount) {
  return __atomic_fetch_add((WARPSTACK_GLOBAL Word *)word, amount,
                            __ATOMIC_RELAXED);
}
inline uint32_t fetchAndOr(uint32_t *word, uint32_t bits) {
  return __atomic_fetch_or((WARPSTACK_GLOBAL uint32_t *)word, bits,
                           __ATOMIC_RELAXED);
}
inline uint32_t loadFresh(const uint32_t *word) {
  return *static_cast<const volatile uint32_t *>(word);
}
inline uint32_t exchangeIfEqual(uint32_t *word, uint32_t expected,
                                uint32_t desired) {
  return compareAndSwap(word, expected, desired);
}

inline uint64_t exchangeIfEqual(uint64_t *word, uint64_t expected,
                                uint64_t desired) {
  uint64_t old;
  asm volatile("atom.cas.b64 %0, [%1], %2, %3;"
               : "=l"(old)
               : "l"(word), "l"(expected), "l"(desired)
               : "memory");
  return old;
}

/// Changes a zero word, and then sees what its last holder stored. Gives what
/// the word was.
inline uint32_t acquireWord(uint32_t *word, uint32_t value) {
  uint32_t old;
  asm volatile("atom.acquire.gpu.cas.b32 %0, [%1], 0, %2;"
               : "=r"(old)
               : "l"(word), "r"(value)
               : "memory");
  return old;
}

inline void fenceBlock() { __nvvm_membar_cta(); }
inline void acquireInBlock() { __nvvm_membar_cta(); }
inline void fenceDevice() { __nvvm_membar_gl(); }
inline void fenceSystem() { __nvvm_membar_sys(); }
inline void synchronizeBlock() { __syncthreads(); }

/// A barrier, which gives every thread the first one's `value`. That is less
/// than `bound`. A bit at a time, since shared memory may be full.
inline uint32_t fromFirstThread(bool isFirst, uint32_t value, uint32_t bound) {
  uint32_t bit = 1;
#pragma nounroll
  do {
    value |= __nvvm_bar0_or(isFirst && value & bit) ? bit : 0;
    bit *= 2;
  } while (bit < bound);
  return value;
}

[[noreturn]] inline void trap() { __builtin_trap(); }

/// For when there is no fault record. The driver prints the message.
[[noreturn]] inline void fail(const char *message, const char *site) {
  __assertfail(message, "warpstack", 0, site, 1);
  trap();
}

} // namespace warpstack::device
