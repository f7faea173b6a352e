// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "ptx/Access.h"

#include "core/Text.h"
#include "ptx/Block.h"
#include "ptx/Windows.h"

namespace gpusim::ptx {
namespace {

/// Hardware interleaves local memory by words of this size.
constexpr unsigned localWordBytes = 4;
constexpr unsigned lanesPerSector = SectorSet::sectorBytes / localWordBytes;

uint64_t localSector(unsigned lane, uint64_t offset) {
  return (offset / localWordBytes * warpSize + lane) / lanesPerSector;
}

unsigned localWords(unsigned size) {
  return std::max(size / localWordBytes, 1U);
}

} // namespace

uint64_t windowBase(const Warp &warp, Space space, unsigned lane) {
  switch (space) {
  case Space::Shared:
    return warp.block.sharedBase;
  case Space::Local:
    return warp.localBase(lane);
  case Space::Param:
    return warp.grid.argumentsAddress;
  default:
    return 0;
  }
}

Access::Access(Warp &warp, Kind kind, const Instruction &instruction,
               unsigned base, unsigned size, LaneMask lanes)
    : leader(firstLane(lanes)), warp(warp), kind(kind),
      space(instruction.space), size(size),
      base(&warp.value(instruction, base)), offset(instruction.immediate) {
  bool isLocal =
      space == Space::Local || localWindows.contains(genericAddress(leader));
  bool isAlone = lanes == laneBit(leader);
  if (!isLocal && (isAlone || (this->base->isUniform() && kind != Atomic))) {
    translateOne();
    return;
  }

  const Row &addresses = warp.read(instruction, base);
  if (!(isLocal ? translateLocal(addresses, lanes)
                : lanes == allLanes && translateWithinRegion(addresses)))
    translateEach(addresses, lanes);
  uniform = isAlone;
}

Access::Access(Warp &warp, const Value &address, unsigned size, unsigned lane)
    : leader(lane), warp(warp), kind(Load), space(Space::Generic), size(size),
      base(&address), offset(0) {
  if (localWindows.contains(address[lane]))
    localLanes = laneBit(lane);
  translateOne();
}

uint64_t Access::genericAddress(unsigned lane) const {
  return (*base)[lane] + offset + windowBase(warp, space, lane);
}

void Access::translateOne() {
  uint64_t address = genericAddress(leader);
  Region region = findRegion(leader, address);
  if ((address & (size - 1)) != 0)
    refuse(FaultKind::MisalignedAddress, leader, "misaligned");
  pointers[leader] = region.bytes.data + (address - region.base);
  keys[leader] = region.bytes.key;
  uniform = true;
  warp.grid.environment.counters.memorySectors += region.countsSectors;
}

/// The common case of local memory: every lane uses the same valid address.
bool Access::translateLocal(const Row &addresses, LaneMask lanes) {
  bool generic = space == Space::Generic;
  uint64_t address = genericAddress(leader) - warp.localBase(leader);
  if (kind == Atomic || (!generic && space != Space::Local) ||
      (address & (size - 1)) != 0 || address >= LocalMemory::end)
    return false;

  uint64_t stride = generic ? localWindows.windowBytes : 0;
  uint64_t first = addresses[leader] - leader * stride;
  auto depth = static_cast<uint32_t>(LocalMemory::end - address);
  uint64_t mismatch = 0;
  uint32_t shortfall = 0;
  forEachLane(lanes, [&](unsigned lane) {
    mismatch |= addresses[lane] ^ (first + lane * stride);
  });
  forEachLane(lanes, [&](unsigned lane) {
    shortfall |= warp.local.used[lane] - depth;
  });
  if (mismatch != 0 || shortfall >> 31 != 0)
    return false;

  uint8_t *cells = warp.local.at(0, address);
  for (size_t lane = 0; lane < warpSize; ++lane)
    pointers[lane] = cells + lane * LocalMemory::cellBytes;
  keys.fill(poison);
  localLanes = lanes;
  for (; lanes != 0; lanes >>= lanesPerSector)
    if (lanes % laneBit(lanesPerSector) != 0)
      warp.grid.environment.counters.memorySectors += localWords(size);
  return true;
}

/// The common case of other memory: a whole warp stays inside one allocation.
/// The loops have no branches, so that they vectorize.
bool Access::translateWithinRegion(const Row &addresses) {
  Region region = findRegion(0, genericAddress(0));
  uint64_t bias = offset + windowBase(warp, space, 0);
  uint64_t last = region.positions - 1;
  uint64_t outside = 0;
  uint64_t lowBits = 0;
  for (size_t lane = 0; lane < warpSize; ++lane) {
    uint64_t position = addresses[lane] + bias - region.base;
    outside |= position | (last - position);
    lowBits |= addresses[lane] + bias;
  }
  if (outside >> 63 != 0 || (lowBits & (size - 1)) != 0)
    return false;
  for (size_t lane = 0; lane < warpSize; ++lane)
    pointers[lane] = region.bytes.data + (addresses[lane] + bias - region.base);
  keys.fill(region.bytes.key);
  if (!region.countsSectors)
    return true;

  auto sector = [&](size_t lane) {
    return (addresses[lane] + bias) / SectorSet::sectorBytes;
  };
  uint64_t descents = 0;
  uint64_t count = 1;
  for (size_t lane = 1; lane < warpSize; ++lane) {
    uint64_t step = sector(lane) - sector(lane - 1);
    descents |= step;
    count += -step >> 63;
  }
  if (descents >> 63 != 0) {
    SectorSet sectors;
    for (size_t lane = 0; lane < warpSize; ++lane)
      sectors.insert(sector(lane));
    count = sectors.size();
  }
  warp.grid.environment.counters.memorySectors += count;
  return true;
}

void Access::translateEach(const Row &addresses, LaneMask lanes) {
  uint64_t bias = offset + windowBase(warp, space, 0);
  uint64_t stride = space == Space::Local ? localWindows.windowBytes : 0;
  uint64_t misalignment = size - 1;
  Region region;
  SectorSet sectors;
  SectorSet localSectors;
  for (; lanes != 0; lanes &= lanes - 1) {
    unsigned lane = firstLane(lanes);
    uint64_t address = addresses[lane] + bias + lane * stride;
    if (address - region.base >= region.positions) [[unlikely]] {
      region = findRegion(lane, address);
      if (localWindows.contains(address)) {
        localLanes |= laneBit(lane);
        localSectors.insert(localSector(lane, address - warp.localBase(lane)));
      }
    }
    if ((address & misalignment) != 0)
      refuse(FaultKind::MisalignedAddress, lane, "misaligned");
    pointers[lane] = region.bytes.data + (address - region.base);
    keys[lane] = region.bytes.key;
    if (region.countsSectors)
      sectors.insert(address / SectorSet::sectorBytes);
  }
  warp.grid.environment.counters.memorySectors +=
      sectors.size() + localSectors.size() * localWords(size);
}

Access::Region Access::findRegion(unsigned lane, uint64_t address) const {
  auto require = [&](bool condition, FaultKind fault, const char *reason) {
    if (!condition) [[unlikely]]
      refuse(fault, lane, reason);
  };
  constexpr FaultKind illegal = FaultKind::IllegalAddress;
  constexpr FaultKind wrongSpace = FaultKind::WrongAddressSpace;

  if (space == Space::Local || localWindows.contains(address)) {
    require(space == Space::Local || space == Space::Generic, wrongSpace,
            "local memory, which is not the instruction's state space");
    require(localWindows.contains(address), wrongSpace, "not local memory");
    uint64_t position = address - warp.localBase(lane);
    require(position < localWindows.windowBytes, illegal,
            "another thread's local memory");
    require(warp.local.contains(lane, position, size), illegal,
            "beyond the thread's local memory");
    require(kind != Atomic, wrongSpace,
            "local memory, which has no atomic operations");
    // No other lane may use this region.
    return {address, 0, {warp.local.at(lane, position), poison}};
  }

  if (space == Space::Shared || sharedWindows.contains(address)) {
    require(space == Space::Shared || space == Space::Generic, wrongSpace,
            "shared memory, which is not the instruction's state space");
    require(sharedWindows.contains(address), wrongSpace, "not shared memory");
    const Block &block = warp.block;
    uint64_t position = address - block.sharedBase;
    require(position < sharedWindows.windowBytes, illegal,
            "another block's shared memory");
    require(position + size <= block.shared.size(), illegal,
            "beyond the block's shared memory");
    return {block.sharedBase,
            block.shared.size() - size + 1,
            {block.shared.data(), poison}};
  }

  const Environment &environment = warp.grid.environment;
  const Allocation *allocation = environment.memory.find(address);
  if (!allocation || !allocation->contains(address, size))
    refuse(illegal, lane, environment.memory.explain(address));
  bool constant = allocation->kind == MemoryKind::Constant;
  require(allocation->isHostVisible() ||
              allocation->owner.context == environment.owner.context,
          illegal, "memory of another device or context");
  require(!constant || kind == Load, illegal, "read-only memory");
  require(constant || (space != Space::Const && space != Space::Param),
          wrongSpace, "not constant memory");
  require(kind != Atomic || !allocation->isHostMapped(), wrongSpace,
          "host-mapped memory, where atomic operations are not portable");
  return {allocation->base, allocation->size - size + 1, allocation->bytes,
          !constant};
}

void Access::refuse(FaultKind fault, unsigned lane,
                    std::string_view reason) const {
  constexpr const char *verbs[] = {"load", "store", "atomic operation"};
  throw Fault(fault, lane,
              concat("invalid ", size, "-byte ", verbs[kind], " at ",
                     hex(genericAddress(lane)), ": ", reason));
}

uint64_t Access::loadBuffered(unsigned lane, unsigned index,
                              unsigned size) const {
  uint8_t *source = pointers[lane] + index * size;
  uint64_t value = 0;
  if (warp.stores && !(localLanes & laneBit(lane)))
    value = warp.stores->load(source, size);
  else
    std::memcpy(&value, source, size);
  return value ^ keys[lane] >> (64 - 8 * size);
}

void Access::storeBuffered(unsigned lane, unsigned index, unsigned size,
                           uint64_t value, bool strong) const {
  uint8_t *target = pointers[lane] + index * size;
  value ^= keys[lane];
  if (warp.stores && !(localLanes & laneBit(lane)))
    warp.stores->store(target, {value, size, isHostVisible(lane), strong});
  else
    std::memcpy(target, &value, size);
}

uint64_t loadScalar(Warp &warp, unsigned lane, uint64_t address,
                    unsigned size) {
  Value pointer;
  pointer.setAll(address);
  return Access(warp, pointer, size, lane).loadBuffered(lane, 0, size);
}

} // namespace gpusim::ptx
