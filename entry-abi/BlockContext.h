// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// How code from LLVM finds its stack when the caller does not pass it. Units
// compiled apart rely on this; a runtime does not need it.
#pragma once

#include <stdint.h>

namespace warpstack::abi {

/// On NVPTX, the shared-memory variable that holds the BlockContext.
constexpr char BlockContextSymbol[] = "__warpstack_block";

/// Every thread stores the same values here, so the entry needs no barrier.
struct alignas(16) BlockContext {
  /// BlockKeyMagic xor the hardware's number for this launch. Shared memory
  /// is not cleared, so a constant could be left over from an earlier kernel.
  uint64_t key;
  /// The address of the header in thread 0's slice.
  uint64_t slotBase;
  /// Zero in a device constructor.
  uint64_t launchBlock;
  uint32_t sliceBytes;
  /// On AMDGCN, where the first thread tells the others the block's slot.
  uint32_t claimedSlot;
  /// The hardware stack pointer at the entry, and the most that may be used
  /// from there. Zero bytes mean no limit.
  uint32_t hardwareStackTop;
  uint32_t hardwareStackBytes;
  /// From an entry on NVPTX, so that a lookup gets both with one load: the low
  /// half of `key`, perhaps xor HasManyRows, and `sliceBytes` again.
  alignas(8) uint32_t shortKey;
  uint32_t pitch;
};
static_assert(sizeof(BlockContext) == 48);

/// On AMDGCN the context is the last bytes of group memory, since a variable
/// there has no address that all units know. `groupBytes` is the static and
/// dynamic group memory of a kernel that requires GroupContext.
constexpr uint64_t groupBytesWithContext(uint64_t groupBytes) {
  constexpr uint64_t Alignment = alignof(BlockContext);
  return (groupBytes + Alignment - 1) / Alignment * Alignment +
         sizeof(BlockContext);
}

constexpr uint64_t BlockKeyMagic = 0x7761727073746b32;
/// The block has more than one dimension.
constexpr uint32_t HasManyRows = 1U << 31;

/// Set in a slot's number while the block has to give the slot back.
constexpr uint32_t SlotIsClaimed = 1U << 31;

/// What a slice starts with. An overflow is reported from this, so that a
/// kernel whose functions are all handed their stack needs no block context.
struct alignas(16) SliceOrigin {
  /// Zero in a device constructor.
  uint64_t launchBlock;
  /// With the flags below.
  uint32_t sliceBytes;
  /// The two halves of the launch's key, xored.
  uint32_t check;
};

/// An abi::Segment comes just before the origin.
constexpr uint32_t HasSegment = 1;
/// The stack's addresses only stand for its bytes. A Column is at its limit.
constexpr uint32_t IsInterleaved = 2;
constexpr uint32_t SliceFlags = HasSegment | IsInterleaved;

/// The word at address A of an interleaved stack lies at bias + A * scale.
struct alignas(16) Column {
  uint64_t bias;
  uint64_t scale;
};

/// A header follows, whose first word is the thread's stack pointer. The stack
/// grows down from the slice's end to the header's end. A segment has both
/// records too, and while a thread is in a later one, the pointer is the limit.
constexpr uint32_t SliceHeaderBytes = 16;
constexpr uint32_t SliceReservedBytes = sizeof(SliceOrigin) + SliceHeaderBytes;

} // namespace warpstack::abi
