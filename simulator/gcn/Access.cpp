// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcn/Access.h"

#include "core/Text.h"
#include "gcn/Dispatch.h"

namespace gpusim::gcn {
namespace {

constexpr unsigned wordBytes = 4;

/// Copies in whole words where it can, so that the host sees none torn.
void copy(Bytes to, Bytes from, unsigned size) {
  auto misalignment = reinterpret_cast<uintptr_t>(to.data) |
                      reinterpret_cast<uintptr_t>(from.data) | size;
  auto copyAs = [&]<typename T>(T key) {
    for (unsigned i = 0; i < size / sizeof(T); ++i)
      __atomic_store_n(reinterpret_cast<T *>(to.data) + i,
                       __atomic_load_n(reinterpret_cast<T *>(from.data) + i,
                                       __ATOMIC_RELAXED) ^
                           key,
                       __ATOMIC_RELAXED);
  };
  if (misalignment % 8 == 0)
    copyAs(to.key ^ from.key);
  else if (misalignment % 4 == 0)
    copyAs(static_cast<uint32_t>(to.key ^ from.key));
  else
    to.copyFrom(from, size);
}

} // namespace

Access::~Access() {
  for (const SectorSet &set : sectors)
    wave.dispatch.launch.counters.memorySectors += set.size();
}

void Access::refuse(FaultKind kind, unsigned lane, uint64_t address,
                    unsigned size, std::string_view reason) const {
  throw Fault(kind, lane,
              concat("invalid ", size, "-byte ", verb, " at ", hex(address),
                     ": ", reason),
              address);
}

Bytes Access::locate(unsigned lane, const Address &address, unsigned size) {
  uint64_t at = address.offset;
  if (address.segment == Address::Group) {
    const Storage &memory = wave.group.memory;
    if (at + size > memory.size())
      refuse(FaultKind::WrongAddressSpace, lane, at, size,
             "beyond the block's shared memory");
    return {memory.data() + at, poison};
  }
  if (address.segment == Address::Private)
    at = address.scratch + (at / wordBytes * waveSize + lane) * wordBytes +
         at % wordBytes;

  const Launch &launch = wave.dispatch.launch;
  if (!allocation || !allocation->contains(at, size))
    allocation = launch.memory.find(at);
  // Compilers read past the end of the arguments, counting on padding.
  bool isValid =
      allocation &&
      (allocation->contains(at, size) ||
       (allocation->kind == MemoryKind::Pinned && verb[0] == 'l' &&
        at + size <= alignUp(allocation->base + allocation->size, 64)));
  // GCC addresses its stack as global memory, which grows into the gap above.
  constexpr uint64_t gap = 1 << 20;
  uint64_t depth = at - wave.scratchBase;
  if (depth + size > wave.scratchBytes &&
      (address.segment == Address::Private ||
       (!isValid && wave.scratchBytes != 0 && depth < wave.scratchBytes + gap)))
    refuse(FaultKind::StackOverflow, lane, at, size,
           concat("hardware stack overflow: the private segment has ",
                  launch.packet.privateBytes, " bytes for each thread"));
  if (!isValid)
    refuse(FaultKind::IllegalAddress, lane, at, size,
           launch.memory.explain(at));
  if (!allocation->admits(launch.device.owner))
    refuse(FaultKind::IllegalAddress, lane, at, size,
           allocation->isHostVisible()
               ? "host memory that this GPU has not been allowed to access"
               : "memory of another device");
  if (piece < sectors.size())
    sectors[piece].insert(at / SectorSet::sectorBytes);
  return allocation->at(at);
}

/// Visits the parts of an access that are contiguous in memory.
template <typename Visitor>
void Access::forEachPiece(unsigned lane, const Address &address, unsigned size,
                          Visitor visit) {
  Address next = address;
  piece = 0;
  for (unsigned done = 0; done < size; ++piece) {
    unsigned length = size - done;
    if (address.segment == Address::Private)
      length = std::min<unsigned>(length, wordBytes - next.offset % wordBytes);
    visit(locate(lane, next, length), done, length);
    done += length;
    next.offset += length;
  }
}

void Access::load(unsigned lane, const Address &address, void *data,
                  unsigned size) {
  verb = "load";
  forEachPiece(
      lane, address, size, [&](Bytes memory, unsigned at, unsigned length) {
        copy(Bytes::ofHost(static_cast<uint8_t *>(data) + at), memory, length);
      });
}

void Access::store(unsigned lane, const Address &address, const void *data,
                   unsigned size) {
  verb = "store";
  forEachPiece(
      lane, address, size, [&](Bytes memory, unsigned at, unsigned length) {
        copy(memory, Bytes::ofHost(static_cast<const uint8_t *>(data) + at),
             length);
      });
}

Bytes Access::locateAtomic(unsigned lane, const Address &address, unsigned size,
                           bool crossesBus) {
  verb = "atomic operation";
  auto require = [&](bool condition, FaultKind kind, const char *reason) {
    if (!condition)
      refuse(kind, lane, address.offset, size, reason);
  };
  require(address.segment != Address::Private, FaultKind::WrongAddressSpace,
          "private memory, which has no atomic operations");
  require(address.offset % size == 0, FaultKind::MisalignedAddress,
          "misaligned");
  Bytes bytes = locate(lane, address, size);
  require(
      crossesBus || bytes.key != 0, FaultKind::WrongAddressSpace,
      "host-mapped memory, which takes only add, swap and compare-and-swap");
  return bytes;
}

} // namespace gpusim::gcn
