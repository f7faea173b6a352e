// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Target.h for GCC on amdgcn. A wave is one thread: its lanes only ever serve
// the loops that GCC has vectorized, and those make no calls.
#pragma once

#include "entry-abi/GcnFence.h"
#include "entry-abi/GcnWave.h"
#include "entry-abi/SegmentPool.h"
#include "entry-abi/releases/Gcc.h"

// The plugin writes these into each program.
extern "C" [[gnu::const]] warpstack::abi::GcnWave *__warpstack_wave() noexcept;
extern "C" [[noreturn]] void
__warpstack_report_overflow(uint64_t missing, const char *site) noexcept;

namespace warpstack::device {

constexpr bool HostServesKernels = true;

/// GCC keeps what a kernel starts with in registers that it never allocates.
#define WARPSTACK_READ_START(value, instruction, before, after)                \
  if constexpr (releases::gccHasGlobalAmdStacks(__GNUC__))                     \
    asm(instruction " %0, " after : "=Sg"(value));                             \
  else                                                                         \
    asm(instruction " %0, " before : "=Sg"(value))

inline uint64_t dispatchPacket() {
  uint64_t address;
  WARPSTACK_READ_START(address, "s_mov_b64", "s[4:5]", "s[0:1]");
  return address;
}

inline uint64_t kernelArguments() {
  uint64_t address;
  WARPSTACK_READ_START(address, "s_mov_b64", "s[8:9]", "s[4:5]");
  return address;
}

[[gnu::always_inline]] inline uint64_t stackPointer() {
  uint64_t pointer;
  asm volatile("s_mov_b64 %0, s[16:17]" : "=Sg"(pointer));
  return pointer;
}

/// The low half of the stack's limit.
inline uint32_t stackLimit() {
  uint32_t limit;
  asm volatile("s_mov_b32 %0, s11" : "=Sg"(limit));
  return limit;
}

/// Negative in the red zone.
inline int64_t roomAbove(uint64_t pointer) {
  return static_cast<int32_t>(stackLimit() - pointer);
}

/// Null until the wave's stack has grown.
inline abi::Segment *latestSegment() {
  uint64_t word = __warpstack_wave()->launchBlock;
  return word & abi::GcnGrownMark ? at<abi::Segment>(word - abi::GcnGrownMark)
                                  : nullptr;
}

inline abi::GcnWayBack &wayBack(abi::Segment &segment) {
  return *reinterpret_cast<abi::GcnWayBack *>(&segment + 1);
}

/// Zero where the stack is not from a launch of ours.
inline uint64_t launchBlock() {
  const abi::Segment *segment = latestSegment();
  return segment ? segment->launchBlock : __warpstack_wave()->launchBlock;
}

/// As on nvptx, y is the OpenMP thread.
inline Index threadIndex() {
  uint32_t wave;
  // On gfx942 a vector instruction may not read the result at once.
  asm volatile("v_readlane_b32 %0, v2, 0\n\ts_nop 1" : "=Sg"(wave));
  return {0, wave, 0};
}

inline Index blockIndex() {
  uint32_t workgroup;
  WARPSTACK_READ_START(workgroup, "s_mov_b32", "s10", "s6");
  return {workgroup, 0, 0};
}

inline uint32_t compareAndSwap(uint32_t *word, uint32_t expected,
                               uint32_t desired) {
  return __sync_val_compare_and_swap(word, expected, desired);
}

/// GCC's atomic load may come from a cache that another die does not share.
inline uint32_t loadFresh(const uint32_t *word) {
  return __atomic_fetch_or(const_cast<uint32_t *>(word), 0, __ATOMIC_RELAXED);
}

inline void fenceDevice() {
  asm volatile(WARPSTACK_GCN_DEVICE_FENCE ::: "memory");
}
inline void fenceSystem() {
  asm volatile(WARPSTACK_GCN_SYSTEM_FENCE ::: "memory");
}

/// Unlike the 1 of GCC's built-in, this number means an error to the runtime.
/// GFX8's handler looks for the queue in s[0:1].
[[noreturn]] inline void trap() {
  uint64_t queue;
  WARPSTACK_READ_START(queue, "s_mov_b64", "s[6:7]", "s[2:3]");
  asm volatile("s_mov_b64 s[0:1], %0\n\ts_trap 2" : : "Sg"(queue) : "memory");
  __builtin_trap();
}

} // namespace warpstack::device
