// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the LLVM plugin's entries and checks call. The plugin carries this file
// as bitcode, and links in the functions that a module uses.
#include "entry-abi/Entry.h"
#include "runtime-stubs/device/Fault.h"
#include "runtime-stubs/device/clang/Block.h"
#include "runtime-stubs/device/clang/PooledSlots.h"
#include "runtime-stubs/device/growth/Chain.h"

using namespace warpstack;
using namespace warpstack::device;

extern "C" {
/// abi::HandshakeSymbol.
[[gnu::weak]] WARPSTACK_GLOBAL uint32_t __warpstack_runtime_version;
}

namespace {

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
[[gnu::always_inline]] uint32_t findFreeSlot(uint64_t address,
                                             bool canAcquire) {
  uint32_t slots = launchAt(address).slotCount;
  if (volatile uint64_t *ended = endedBlocks(address))
    while (linearBlock() >= *ended + slots) {
    }
  auto *table = at<uint32_t>(launchAt(address).slotTable);
  uint32_t slot = firstSlotToTry(slots);
  uint32_t count = threadsInBlock() + 1;
  while (static_cast<volatile uint32_t *>(table)[slot] != 0 ||
         (canAcquire ? acquireWord(&table[slot], count)
                     : compareAndSwap(&table[slot], 0, count)) != 0)
    slot = slot + 1 == slots ? 0 : slot + 1;
  if (!canAcquire)
    fenceDevice();
  return slot;
}

uint32_t launchCheck() { return launchKey() ^ launchKey() >> 32; }

auto &originAt(uint64_t slice) {
  return *reinterpret_cast<WARPSTACK_GLOBAL abi::SliceOrigin *>(slice);
}

auto &columnAt(uint64_t limit) {
  return *reinterpret_cast<WARPSTACK_GLOBAL abi::Column *>(limit);
}

// A slice and a segment have the same records below their limits.
using Segments = Chain</*GrowsUp=*/false, abi::SliceReservedBytes>;
constexpr uint64_t RecordToLimit =
    sizeof(abi::Segment) + abi::SliceReservedBytes;

/// A stack pointer and its limit.
using Stack = uint64_t __attribute__((vector_size(16)));

bool hasSegment(uint64_t limit) {
  return originAt(limit - abi::SliceReservedBytes).sliceBytes & abi::HasSegment;
}
auto &segmentAt(uint64_t address) {
  return *reinterpret_cast<WARPSTACK_GLOBAL abi::Segment *>(address);
}
auto &segmentUnder(uint64_t limit) { return segmentAt(limit - RecordToLimit); }
auto &publishedPointer(uint64_t limit) {
  return *reinterpret_cast<WARPSTACK_GLOBAL uint64_t *>(limit -
                                                        abi::SliceHeaderBytes);
}

[[noreturn, gnu::always_inline]] inline void
reportOverflow(uint64_t stackPointer, uint64_t limit, uint64_t bytes,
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
  uint32_t sliceBytes = origin.sliceBytes & ~abi::SliceFlags;
  uint64_t needed = slice + sliceBytes - stackPointer + bytes;
  stop(origin.launchBlock, abi::StackOverflow,
       needed < bytes ? UINT64_MAX : needed,
       sliceBytes - abi::SliceReservedBytes, site);
}

/// Gives the address of the next segment, with room for `bytes`.
[[gnu::noinline, gnu::cold, gnu::flatten]] uint64_t
grow(uint64_t stackPointer, uint64_t limit, uint64_t bytes, const char *site) {
  uint64_t slice = limit - abi::SliceReservedBytes;
  auto &origin = originAt(slice);
  if (origin.check != launchCheck() || !hasPool(origin.launchBlock))
    reportOverflow(stackPointer, limit, bytes, site);
  auto &from = *at<abi::Segment>(limit - RecordToLimit);
  if (!hasSegment(limit))
    Segments::begin(from, slice + (origin.sliceBytes & ~abi::SliceFlags), limit,
                    0, origin.launchBlock);
  origin.sliceBytes |= abi::HasSegment;

  volatile Request request = {limit - RecordToLimit, stackPointer, bytes, site};
  abi::Segment &next = Segments::advance(
      request, [](const abi::LaunchBlock &launch, auto... fault) {
        stop(reinterpret_cast<uint64_t>(&launch), fault...);
      });
  uint64_t nextSlice = next.limit - abi::SliceReservedBytes;
  originAt(nextSlice).launchBlock = next.launchBlock;
  originAt(nextSlice).sliceBytes = (next.start - nextSlice) | abi::HasSegment;
  originAt(nextSlice).check = launchCheck();
  publishedPointer(next.limit) = next.start;
  return reinterpret_cast<uint64_t>(&next);
}

[[gnu::noinline, gnu::cold, gnu::flatten]] void
releaseSegments(uint64_t limit) {
  Segments::releaseAfter(*at<abi::Segment>(limit - RecordToLimit));
}

[[gnu::noinline, gnu::flatten]] uint32_t takePooledSlot(uint64_t launch) {
  if (!launchAt(launch).size)
    fail("this kernel needs a soft stack, and code that `warpstack cc` did not "
         "link has launched it: call cudaGetFuncBySymbol for it first",
         "entry");
  if (volume(gridSize()) > abi::PooledSlotCount)
    stop(launch, abi::TooFewSlots, volume(gridSize()), abi::PooledSlotCount,
         "");
  return PooledSlots(launch).take();
}

} // namespace

// The plugin inlines these.
#define WARPSTACK_INLINED extern "C" [[gnu::always_inline]]

#ifdef __AMDGPU__
/// One of the appended arguments, under abi::ArgumentsBefore. With no runtime
/// there may be no memory there.
WARPSTACK_INLINED uint64_t __warpstack_argument_before(uint32_t index) {
  if (__warpstack_runtime_version < abi::CurrentVersion)
    return 0;
  using Word = const __attribute__((address_space(4))) uint64_t;
  return (reinterpret_cast<Word *>(dispatchPacket().arguments) -
          abi::AppendedArgumentCount)[index];
}
#endif

/// Verifies the launch and returns the block's slot, perhaps with
/// SlotIsClaimed. Every thread calls it.
WARPSTACK_INLINED uint32_t __warpstack_enter_block(uint64_t address,
                                                   uint32_t warpSize,
                                                   bool canClaim,
                                                   bool canAcquire) {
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
  uint32_t slot = linearThread() == 0 ? findFreeSlot(address, canAcquire) : 0;
  return fromFirstThread(linearThread() == 0, slot, launch.slotCount) |
         abi::SlotIsClaimed;
}

WARPSTACK_INLINED void __warpstack_open_slice(uint64_t slice, uint64_t launch,
                                              uint32_t sliceBytes) {
  originAt(slice).launchBlock = launch;
  originAt(slice).sliceBytes = sliceBytes;
  originAt(slice).check = launchCheck();
}

/// Gives the address of the thread's records, in a slot that is interleaved.
/// Those of all threads come first, and each thread's take `recordBytes`.
WARPSTACK_INLINED uint64_t __warpstack_interleaved_slice(uint64_t slotBase,
                                                         uint32_t recordBytes) {
  return slotBase + linearThread() * recordBytes;
}

WARPSTACK_INLINED void __warpstack_open_column(uint64_t limit,
                                               uint64_t slotBase,
                                               uint32_t recordBytes,
                                               uint32_t wordBytes) {
  uint64_t first =
      slotBase + (threadsInBlock() * recordBytes + linearThread() * wordBytes);
  columnAt(limit).bias = first - limit * threadsInBlock();
  columnAt(limit).scale = threadsInBlock();
}

/// The bias and scale of an abi::Column, for a stack of any kind.
WARPSTACK_INLINED Stack __warpstack_column(uint64_t limit) {
  if (originAt(limit - abi::SliceReservedBytes).sliceBytes & abi::IsInterleaved)
    return Stack{columnAt(limit).bias, columnAt(limit).scale};
  return Stack{0, 1};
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
#ifdef __NVPTX__
  blockContext().shortKey =
      shortLaunchKey() ^
      (threadsInBlock() == blockSize().x ? 0 : abi::HasManyRows);
  blockContext().pitch = sliceBytes;
#endif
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
  uint32_t *word =
      at<uint32_t>(launchAt(launch).slotTable) + (slot & ~abi::SlotIsClaimed);
  if (!isLastToLeave(word))
    return;
  *static_cast<volatile uint32_t *>(word) = 0;
  uint64_t *ended = endedBlocks(launch);
  if (ended && fetchAndAdd(ended, 1) + 1 == volume(gridSize()))
    *static_cast<volatile uint64_t *>(ended) = 0;
}

/// Gives the first granule of the block's slot. Every thread calls it.
WARPSTACK_INLINED uint32_t __warpstack_enter_pooled(uint64_t launch) {
  uint32_t first = linearThread() == 0 ? takePooledSlot(launch) : 0;
  return fromFirstThread(linearThread() == 0, first, abi::MostGranules);
}

WARPSTACK_INLINED uint64_t __warpstack_pooled_warp_bytes(uint64_t launch) {
  return PooledSlots(launch).bytesPerWarp();
}

/// Where the first block's slot would be.
WARPSTACK_INLINED uint64_t __warpstack_pooled_base(uint64_t launch,
                                                   uint32_t first) {
  PooledSlots slots(launch);
  return slots.stacksIn(first) -
         linearBlock() * abi::PooledWarpsPerSlot * slots.bytesPerWarp();
}

extern "C" [[gnu::noinline, gnu::flatten]] void
__warpstack_leave_pooled(uint64_t launch, uint32_t first) {
  PooledSlots(launch).leave(first);
}

/// The address of the header in the calling thread's slice.
WARPSTACK_INLINED uint64_t __warpstack_find_slice(const char *site) {
#ifdef __NVPTX__
  using Pair [[gnu::vector_size(8), gnu::may_alias]] = uint32_t;
  Pair keyAndPitch = *reinterpret_cast<WARPSTACK_SHARED volatile Pair *>(
      &blockContext().shortKey);
  uint32_t mismatch = keyAndPitch[0] ^ shortLaunchKey();
  if (__builtin_expect(mismatch == 0, true))
    return multiplyAdd(threadIndex().x, keyAndPitch[1],
                       blockContext().slotBase);
  if (__builtin_expect(mismatch == abi::HasManyRows, true))
    return multiplyAdd(linearThread(), keyAndPitch[1], blockContext().slotBase);
#endif
  if (__builtin_expect(hasEntry(), true))
    return ownSlice();
  if (ConstructorsUseBlockContext || constructorContext().key != launchKey())
    fail("this function needs a soft stack, and its kernel has none: compile "
         "the kernel with the warpstack plugin",
         site);
  return constructorContext().slotBase;
}

/// `bytes` more do not fit between `stackPointer` and `limit`, and the stack
/// cannot grow.
extern "C" [[noreturn, gnu::noinline, gnu::cold]] void
__warpstack_overflow(uint64_t stackPointer, uint64_t limit, uint64_t bytes,
                     const char *site) {
  reportOverflow(stackPointer, limit, bytes, site);
}

/// The word after one of the function's arrays has changed.
extern "C" [[noreturn, gnu::noinline, gnu::cold]] void
__warpstack_smashed(uint64_t limit, const char *site) {
  const auto &origin = originAt(limit - abi::SliceReservedBytes);
  if (origin.check != launchCheck() || !origin.launchBlock)
    fail("stack smashing detected", site);
  stop(origin.launchBlock, abi::StackSmashed, 0, 0, site);
}

/// Follows a stack that was looked up, and seems full, to where the thread is.
WARPSTACK_INLINED Stack __warpstack_follow(uint64_t stackPointer,
                                           uint64_t limit) {
  while (stackPointer == limit && hasSegment(limit) &&
         publishedPointer(limit) == limit && segmentUnder(limit).next) {
    limit = segmentUnder(limit).next + RecordToLimit;
    stackPointer = publishedPointer(limit);
  }
  return Stack{stackPointer, limit};
}

/// Gives the start of the next segment, which has room for `bytes`.
WARPSTACK_INLINED Stack __warpstack_cross(uint64_t stackPointer, uint64_t limit,
                                          uint64_t bytes, const char *site) {
  uint64_t next = hasSegment(limit) ? segmentUnder(limit).next : 0;
  if (next && bytes <= segmentAt(next).start - (next + RecordToLimit))
    segmentAt(next).cameFrom = stackPointer;
  else
    next = grow(stackPointer, limit, bytes, site);
  return Stack{segmentAt(next).start, next + RecordToLimit};
}

/// The limit of this segment or an earlier one, whichever has the address.
WARPSTACK_INLINED uint64_t __warpstack_limit_for(uint64_t address,
                                                 uint64_t limit) {
  while (hasSegment(limit) &&
         address - limit > segmentUnder(limit).start - limit)
    limit = segmentUnder(limit).previous + RecordToLimit;
  return limit;
}

/// A stack pointer in 32 bits, for `at_position` to turn back.
WARPSTACK_INLINED uint32_t __warpstack_position(uint64_t stackPointer,
                                                uint64_t limit) {
  return (hasSegment(limit) ? segmentUnder(limit).position : 0) +
         (stackPointer - limit) / abi::StackAlignment;
}

WARPSTACK_INLINED Stack __warpstack_at_position(uint32_t position,
                                                uint64_t limit) {
  if (hasSegment(limit)) {
    while (position < segmentUnder(limit).position)
      limit = segmentUnder(limit).previous + RecordToLimit;
    position -= segmentUnder(limit).position;
  }
  return Stack{limit + position * abi::StackAlignment, limit};
}

/// For a thread that is about to end. `limit` is that of its slice.
WARPSTACK_INLINED void __warpstack_leave_slice(uint64_t limit) {
  if (__builtin_expect(hasSegment(limit), false))
    releaseSegments(limit);
}

/// The same, where it ends outside its entry.
WARPSTACK_INLINED void __warpstack_end_thread() {
  if (hasEntry())
    __warpstack_leave_slice(ownSlice() + abi::SliceHeaderBytes);
}
