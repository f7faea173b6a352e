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

bool isUniform(const Row &values, LaneMask lanes) {
  uint64_t first = values[firstLane(lanes)];
  if (values[warpSize - 1 - std::countl_zero(lanes)] != first)
    return false;
  uint64_t differences = 0;
  forEachLane(lanes,
              [&](unsigned lane) { differences |= values[lane] ^ first; });
  return differences == 0;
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

Access::Access(Warp &warp, const Request &request, LaneMask lanes)
    : leader(firstLane(lanes)), warp(warp), request(request) {
  if (localWindows.contains(genericAddress(leader))) {
    if (!translateLocal(lanes))
      translate(lanes);
    return;
  }
  uniform = request.kind != Atomic && request.space != Space::Local &&
            isUniform(request.addresses, lanes);
  translate(uniform ? laneBit(leader) : lanes);
}

uint64_t Access::genericAddress(unsigned lane) const {
  return request.addresses[lane] + request.offset +
         windowBase(warp, request.space, lane);
}

/// The common case of local memory: every lane uses the same valid offset.
bool Access::translateLocal(LaneMask lanes) {
  bool generic = request.space == Space::Generic;
  uint64_t offset = genericAddress(leader) - warp.localBase(leader);
  if (request.kind == Atomic || (!generic && request.space != Space::Local) ||
      (offset & (request.size - 1)) != 0 || offset >= LocalMemory::end)
    return false;

  uint64_t stride = generic ? localWindows.windowBytes : 0;
  uint64_t first = request.addresses[leader] - leader * stride;
  uint8_t *cells = warp.local.at(0, offset);
  auto depth = static_cast<uint32_t>(LocalMemory::end - offset);
  uint64_t mismatch = 0;
  forEachLane(lanes, [&](unsigned lane) {
    mismatch |= request.addresses[lane] ^ (first + lane * stride);
    mismatch |= (warp.local.used[lane] - depth) >> 31;
    pointers[lane] = cells + lane * LocalMemory::cellBytes;
    keys[lane] = poison;
  });
  if (mismatch != 0)
    return false;

  localLanes = lanes;
  for (; lanes != 0; lanes >>= lanesPerSector)
    if (lanes % laneBit(lanesPerSector) != 0)
      warp.grid.environment.counters.memorySectors += localWords(request.size);
  return true;
}

void Access::translate(LaneMask lanes) {
  const Row &addresses = request.addresses;
  uint64_t bias = request.offset + windowBase(warp, request.space, 0);
  uint64_t stride =
      request.space == Space::Local ? localWindows.windowBytes : 0;
  uint64_t misalignment = request.size - 1;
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
      sectors.size() + localSectors.size() * localWords(request.size);
}

Access::Region Access::findRegion(unsigned lane, uint64_t address) const {
  auto require = [&](bool condition, FaultKind kind, const char *reason) {
    if (!condition)
      refuse(kind, lane, reason);
  };
  constexpr FaultKind illegal = FaultKind::IllegalAddress;
  constexpr FaultKind wrongSpace = FaultKind::WrongAddressSpace;
  Space space = request.space;

  if (space == Space::Local || localWindows.contains(address)) {
    require(space == Space::Local || space == Space::Generic, wrongSpace,
            "local memory, which is not the instruction's state space");
    require(localWindows.contains(address), wrongSpace, "not local memory");
    uint64_t offset = address - warp.localBase(lane);
    require(offset < localWindows.windowBytes, illegal,
            "another thread's local memory");
    require(warp.local.contains(lane, offset, request.size), illegal,
            "beyond the thread's local memory");
    require(request.kind != Atomic, wrongSpace,
            "local memory, which has no atomic operations");
    // No other lane may use this region.
    return {address, 0, {warp.local.at(lane, offset), poison}};
  }

  if (space == Space::Shared || sharedWindows.contains(address)) {
    require(space == Space::Shared || space == Space::Generic, wrongSpace,
            "shared memory, which is not the instruction's state space");
    require(sharedWindows.contains(address), wrongSpace, "not shared memory");
    const Block &block = warp.block;
    uint64_t offset = address - block.sharedBase;
    require(offset < sharedWindows.windowBytes, illegal,
            "another block's shared memory");
    require(offset + request.size <= block.shared.size(), illegal,
            "beyond the block's shared memory");
    return {block.sharedBase,
            block.shared.size() - request.size + 1,
            {block.shared.data(), poison}};
  }

  const Environment &environment = warp.grid.environment;
  const Allocation *allocation = environment.memory.find(address);
  if (!allocation || !allocation->contains(address, request.size))
    refuse(illegal, lane, environment.memory.explain(address));
  bool constant = allocation->kind == MemoryKind::Constant;
  require(allocation->isHostVisible() ||
              allocation->owner.context == environment.owner.context,
          illegal, "memory of another device or context");
  require(!constant || request.kind == Load, illegal, "read-only memory");
  require(constant || (space != Space::Const && space != Space::Param),
          wrongSpace, "not constant memory");
  require(request.kind != Atomic || !allocation->isHostMapped(), wrongSpace,
          "host-mapped memory, where atomic operations are not portable");
  return {allocation->base, allocation->size - request.size + 1,
          allocation->bytes, !constant};
}

void Access::refuse(FaultKind kind, unsigned lane,
                    const std::string &reason) const {
  constexpr const char *verbs[] = {"load", "store", "atomic operation"};
  throw Fault(kind, lane,
              concat("invalid ", request.size, "-byte ", verbs[request.kind],
                     " at ", hex(genericAddress(lane)), ": ", reason));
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
  Row addresses{};
  addresses[lane] = address;
  Access::Request request{Access::Load, Space::Generic, size, addresses, 0};
  return Access(warp, request, laneBit(lane)).loadBuffered(lane, 0, size);
}

} // namespace gpusim::ptx
