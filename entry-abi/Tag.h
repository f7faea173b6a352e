// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The record that describes one kernel to runtimes and tools.
#pragma once

#include "entry-abi/Entry.h"

#include <stddef.h>
#include <stdint.h>

namespace warpstack::abi {

/// The tag of kernel K is the device variable named TagPrefix + K.
constexpr char TagPrefix[] = "__warpstack_tag_";
constexpr uint32_t TagMagic = 0x47415457; // "WTAG"

/// What a runtime must provide. It refuses a bit that it does not know.
enum Requirement : uint32_t {
  /// One OpenMP thread is a warp and owns the warp's stack, as under GCC.
  /// Otherwise each lane owns an equal slice.
  WarpOwnsStack = 1U << 0,
  /// The entry cannot give a slot back, so each block needs its own.
  SlotPerBlock = 1U << 1,
  /// The launch block must lead to a file service.
  FileService = 1U << 2,
  /// A warp has 64 lanes. Otherwise it has 32.
  WideWarps = 1U << 3,
  /// Stacks grow up, so the reserved bytes are at the high end, and no stack
  /// may cross a multiple of StackSegmentBytes.
  StacksGrowUp = 1U << 4,
  /// The kernel takes GcnArguments, and the appended arguments by address.
  ArgumentsByAddress = 1U << 5,
  /// The dispatch's group memory must end in room for the block context: see
  /// groupBytesWithContext.
  GroupContext = 1U << 6,
  /// With SlotPerBlock: the grid must not be made smaller to save memory, as
  /// that of an OpenMP region's teams may.
  FixedGrid = 1U << 7,
  /// The launch block must lead to a pool for the heap, which outlives it.
  Heap = 1U << 8,
  /// The appended arguments end where the kernarg segment starts. So the kernel
  /// declares only its own, which is what HIP's runtime goes by.
  ArgumentsBefore = 1U << 9,
};

constexpr uint32_t warpSizeOf(uint32_t requirements) {
  return requirements & WideWarps ? 64 : 32;
}

/// Facts about the kernel. A reader ignores a bit that it does not know.
enum Trait : uint32_t {
  /// The kernel may need more than `knownStackBytes`.
  Unbounded = 1U << 0,
  Recursive = 1U << 1,
  /// Some recursion stays on the hardware stack, and is checked against the
  /// launch block's `hardwareStackBytes`.
  GuardsHardwareStack = 1U << 2,
  /// LLVM's entry leaves the block context alone. On AMDGCN a dispatch may go
  /// without the room for it, if its group memory has as many bytes anyway.
  NeedsNoBlockContext = 1U << 3,
  /// For GCC's OpenMP kernels, whose libraries expect one kernel at a time:
  /// this one may run beside others that have the trait.
  MayOverlap = 1U << 4,
  /// Its stacks take segments from the launch block's pool, if that has one.
  Grows = 1U << 5,
  /// It may call code whose frames cannot leave the slice, such as an older
  /// unit's.
  CallsOtherUnits = 1U << 6,
  /// Its guards may meet a recursion of any depth.
  RecursesOnHardware = 1U << 7,
  /// It never touches the first GapBytes of a thread's stack.
  LeavesGaps = 1U << 8,
  /// A block's slices are woven together, word by word. They take the same
  /// memory, and all their gaps are at its end.
  Interleaved = 1U << 9,
  /// It asks the file service for the FileAnnex before it uses that.
  AsksForFileAnnex = 1U << 10,
};

/// Lets a memory checker stop an overrun before it reaches the next stack.
constexpr uint32_t GapBytes = 32;

struct Tag {
  // These three fields are the same in every version.
  uint32_t magic = TagMagic;
  uint16_t abiVersion = CurrentVersion;
  uint16_t size = sizeof(Tag);

  uint16_t ownArguments = 0;
  /// Zero for a kernel that needs nothing.
  uint16_t appendedArguments = 0;
  /// The offset of the end of the last of the kernel's own arguments.
  uint32_t ownArgumentBytes = 0;
  uint32_t requirements = 0;
  uint32_t traits = 0;
  /// For one thread, along the deepest path that the compiler could see.
  uint64_t knownStackBytes = 0;
  /// What the entry sets aside in each thread's stack for its own use.
  uint32_t reservedStackBytes = 0;
  /// Local memory that the kernel takes beyond what its compiler alone would
  /// have. A runtime raises the driver's hardware stack limit by as much.
  uint32_t extraHardwareStackBytes = 0;
};
static_assert(sizeof(Tag) == 40 && offsetof(Tag, knownStackBytes) == 24);

/// The bytes of a tag that every version has.
constexpr size_t TagHeaderBytes = offsetof(Tag, ownArguments);

} // namespace warpstack::abi
