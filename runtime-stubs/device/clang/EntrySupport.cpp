// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the LLVM plugin's entries and checks call. The plugin carries this file
// as bitcode, and links in the functions that a module uses.
#include "entry-abi/Entry.h"
#include "runtime-stubs/device/Fault.h"
#include "runtime-stubs/device/clang/Block.h"

using namespace warpstack;
using namespace warpstack::device;

extern "C" {
/// abi::HandshakeSymbol.
[[gnu::weak]] WARPSTACK_GLOBAL uint32_t __warpstack_runtime_version;
}

namespace {

uint64_t volume(Index size) { return uint64_t{size.x} * size.y * size.z; }

uint32_t threadsInBlock() { return volume(blockSize()); }

uint64_t linearBlock() {
  Index index = blockIndex();
  Index size = gridSize();
  return index.x + uint64_t{size.x} * (index.y + size.y * index.z);
}

/// Before the handshake is checked the address may be garbage. Passing it
/// through `opaque` keeps the loads below that check.
const WARPSTACK_GLOBAL abi::LaunchBlock &launchAt(uint64_t address) {
  return *reinterpret_cast<const WARPSTACK_GLOBAL abi::LaunchBlock *>(address);
}

[[noreturn, gnu::noinline, gnu::cold]] void
stop(uint64_t launch, abi::FaultKind kind, uint64_t needed, uint64_t available,
     const char *site) {
  reportFault(*at<abi::LaunchBlock>(launch), kind, needed, available, site);
}

/// Says why the entry cannot run. The argument may be garbage.
[[noreturn, gnu::noinline, gnu::cold]] void
refuseLaunch(uint64_t address, uint32_t warpSize, bool canClaim) {
  if (__warpstack_runtime_version < abi::CurrentVersion)
    fail("this kernel needs the warpstack runtime: link the program with "
         "`warpstack cc`, or use the launch API",
         "entry");
  const auto &launch = launchAt(opaque(address));
  if (launch.size < sizeof(abi::LaunchBlock))
    fail("the launch block is too short for this entry", "entry");
  uint32_t warps = (threadsInBlock() + warpSize - 1) / warpSize;
  if (warps > launch.warpsPerSlot)
    stop(address, abi::SlotTooSmall, warps, launch.warpsPerSlot, "");
  stop(address, abi::TooFewSlots, canClaim ? 1 : volume(gridSize()),
       launch.slotCount, "");
}

/// Null if any block may take a slot.
uint64_t *endedBlocks(uint64_t address) {
  const auto &launch = launchAt(address);
  if (launch.size < sizeof(abi::FullLaunchBlock))
    return nullptr;
  return at<uint64_t>(
      reinterpret_cast<const WARPSTACK_GLOBAL abi::FullLaunchBlock *>(address)
          ->endedBlocks);
}

/// Waits for a free slot. The holders are running, so one will come, unless
/// they wait for this block. Programs do wait for earlier blocks, so scarce
/// slots go to the blocks that a smaller GPU would be running.
uint32_t findFreeSlot(uint64_t address) {
  uint32_t slots = launchAt(address).slotCount;
  if (volatile uint64_t *ended = endedBlocks(address))
    while (linearBlock() >= *ended + slots) {
    }
  auto *table = at<uint32_t>(launchAt(address).slotTable);
  uint32_t slot = firstSlotToTry(slots);
  while (static_cast<volatile uint32_t *>(table)[slot] != 0 ||
         compareAndSwap(&table[slot], 0, threadsInBlock()) != 0)
    slot = slot + 1 == slots ? 0 : slot + 1;
  fenceDevice();
  return slot;
}

uint32_t launchCheck() { return launchKey() ^ launchKey() >> 32; }

auto &originAt(uint64_t slice) {
  return *reinterpret_cast<WARPSTACK_GLOBAL abi::SliceOrigin *>(slice);
}

} // namespace

// The plugin inlines these.
#define WARPSTACK_INLINED extern "C" [[gnu::always_inline]]

/// Verifies the launch and returns the block's slot, perhaps with
/// SlotIsClaimed. Every thread calls it.
WARPSTACK_INLINED uint32_t __warpstack_enter_block(uint64_t address,
                                                   uint32_t warpSize,
                                                   bool canClaim) {
  if (__builtin_expect(__warpstack_runtime_version < abi::CurrentVersion,
                       false))
    refuseLaunch(address, warpSize, canClaim);
  const auto &launch = launchAt(opaque(address));
  bool needsClaim = volume(gridSize()) > launch.slotCount;
  if (__builtin_expect(launch.size < sizeof(abi::LaunchBlock) ||
                           threadsInBlock() > launch.warpsPerSlot * warpSize ||
                           (needsClaim && (!canClaim || launch.slotCount == 0)),
                       false))
    refuseLaunch(address, warpSize, canClaim);

  if (!needsClaim)
    return linearBlock();
  uint32_t slot = linearThread() == 0 ? findFreeSlot(address) : 0;
  return fromFirstThread(linearThread() == 0, slot, launch.slotCount) |
         abi::SlotIsClaimed;
}

WARPSTACK_INLINED void __warpstack_open_slice(uint64_t slice, uint64_t launch,
                                              uint32_t sliceBytes) {
  originAt(slice).launchBlock = launch;
  originAt(slice).sliceBytes = sliceBytes;
  originAt(slice).check = launchCheck();
}

/// For a kernel whose functions may look for their stack or the launch block.
WARPSTACK_INLINED void __warpstack_open_block(uint64_t launch,
                                              uint64_t slotBase,
                                              uint32_t sliceBytes,
                                              bool armGuards) {
  blockContext().key = launchKey();
  blockContext().slotBase = slotBase + sizeof(abi::SliceOrigin);
  blockContext().launchBlock = launch;
  blockContext().sliceBytes = sliceBytes;
  blockContext().hardwareStackBytes =
      armGuards ? launchAt(launch).hardwareStackBytes : 0;
}

/// For the one thread that runs a constructor or destructor.
WARPSTACK_INLINED void __warpstack_open_constructor(uint64_t slice,
                                                    uint32_t sliceBytes) {
  __warpstack_open_slice(slice, 0, sliceBytes);
  constructorContext().key = launchKey();
  constructorContext().slotBase = slice + sizeof(abi::SliceOrigin);
  constructorContext().launchBlock = 0;
  constructorContext().sliceBytes = sliceBytes;
  constructorContext().hardwareStackBytes = 0;
}

/// For a kernel that may reach a guard.
WARPSTACK_INLINED void __warpstack_mark_hardware_stack() {
  blockContext().hardwareStackTop = hardwareStackPointer();
}

/// Stops a recursion whose next frame, of at least `nextFrame` bytes, would not
/// fit on the hardware stack. With no entry of ours there is nothing to check.
WARPSTACK_INLINED void __warpstack_guard(uint32_t nextFrame, const char *site) {
  if (!hasBlockContext())
    return;
  int32_t needed =
      hardwareStackUsed(blockContext().hardwareStackTop) + nextFrame;
  int32_t available = blockContext().hardwareStackBytes;
  if (__builtin_expect(needed > available, false) && available != 0 &&
      hasEntry())
    stop(blockContext().launchBlock, abi::HardwareStackOverflow, needed,
         available, site);
}

/// The slot is free once the last thread has left.
WARPSTACK_INLINED void __warpstack_leave_block(uint64_t launch, uint32_t slot) {
  if (!(slot & abi::SlotIsClaimed))
    return;
  // This thread's stores must not land on the next block's stack.
  fenceDevice();
  uint32_t *word =
      at<uint32_t>(launchAt(launch).slotTable) + (slot & ~abi::SlotIsClaimed);
  uint64_t *ended = endedBlocks(launch);
  if (!ended)
    fetchAndAdd(word, -1U);
  else if (fetchAndAdd(word, -1U) == 1 &&
           fetchAndAdd(ended, 1) + 1 == volume(gridSize()))
    *static_cast<volatile uint64_t *>(ended) = 0;
}

/// The address of the header in the calling thread's slice.
WARPSTACK_INLINED uint64_t __warpstack_find_slice(const char *site) {
  if (__builtin_expect(hasEntry(), true))
    return ownSlice();
  if (ConstructorsUseBlockContext || constructorContext().key != launchKey())
    fail("this function needs a soft stack, and its kernel has none: compile "
         "the kernel with the warpstack plugin",
         site);
  return constructorContext().slotBase;
}

/// `bytes` more do not fit between `stackPointer` and `limit`.
extern "C" [[noreturn, gnu::noinline, gnu::cold]] void
__warpstack_overflow(uint64_t stackPointer, uint64_t limit, uint64_t bytes,
                     const char *site) {
  uint64_t slice = limit - abi::SliceReservedBytes;
  const auto &origin = originAt(slice);
  if (origin.check != launchCheck())
    fail("stack overflow: raise WARPSTACK_STACK_SIZE, or rebuild the kernel's "
         "unit to learn by how much",
         site);
  if (!origin.launchBlock)
    fail("stack overflow in a device constructor or destructor, whose stack "
         "has a fixed size",
         site);
  uint64_t needed = slice + origin.sliceBytes - stackPointer + bytes;
  stop(origin.launchBlock, abi::StackOverflow,
       needed < bytes ? UINT64_MAX : needed,
       origin.sliceBytes - abi::SliceReservedBytes, site);
}
