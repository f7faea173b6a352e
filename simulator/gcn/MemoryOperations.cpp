// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Loads and stores, for each way of forming an address.
#include "core/Text.h"
#include "gcn/Access.h"
#include "gcn/Dispatch.h"
#include "gcn/Handlers.h"

namespace gpusim::gcn {
namespace {

/// The variant of a load or store is its size in bytes, and these.
enum Transfer : unsigned {
  SizeMask = 0xff,
  Signed = 1 << 8,
  /// Only one half of the register takes part.
  LowerHalf = 1 << 9,
  UpperHalf = 1 << 10,
  /// The offsets of a paired access count in 64 elements.
  Strided = 1 << 11,
};

/// Puts what a narrow load has read in its place.
void widen(Row &target, const Row &values, LaneMask lanes, unsigned variant) {
  forEachLane(lanes, [&](unsigned lane) {
    uint32_t value = values[lane];
    if (variant & Signed)
      value = extractField<int32_t>(value, 0, 8 * (variant & SizeMask));
    if (variant & LowerHalf)
      value = (target[lane] & 0xffff0000) | (value & 0xffff);
    if (variant & UpperHalf)
      value = (target[lane] & 0xffff) | value << 16;
    target[lane] = value;
  });
}

template <Mode Kind>
void load(Wave &wave, const Instruction &instruction) {
  if (wave.exec() == 0)
    return issueEmpty<Kind>(wave, instruction);
  unsigned variant = instruction.variant;
  Addresses addresses = addressesOf<Kind>(wave, instruction);
  Access access(wave, Access::Load, addresses, variant & SizeMask, wave.exec());
  if (instruction.scope != Scope::Warp && !access.reachesOnly(Cell::Private))
    wave.noteCoherentRead(addresses[access.leader], access.reaches(Cell::Host));
  Row &target = wave.row(instruction.operands[0].first);
  if (variant <= SizeMask) {
    access.load(&target, instruction.isCoherent());
  } else {
    Row values;
    access.load(&values, instruction.isCoherent());
    widen(target, values, access.lanes, variant);
  }
  access.issue<Kind>(instruction);
}

template <Mode Kind>
void store(Wave &wave, const Instruction &instruction) {
  if (wave.exec() == 0)
    return issueEmpty<Kind>(wave, instruction);
  unsigned variant = instruction.variant;
  Addresses addresses = addressesOf<Kind>(wave, instruction);
  Access access(wave, Access::Store, addresses, variant & SizeMask,
                wave.exec());
  if (!access.reachesOnly(Cell::Private))
    wave.dispatch.fruitlessPolls = 0;
  const Row &source =
      wave.row(instruction.operands[Kind == Mode::Buffer ? 0 : 1].first);
  if (variant & UpperHalf) {
    Row values;
    std::ranges::transform(source, values.begin(),
                           [](uint32_t word) { return word >> 16; });
    access.store(&values, instruction.scope);
  } else {
    access.store(&source, instruction.scope);
  }
  access.issue<Kind>(instruction);
}

/// ds_read2 and ds_write2.
void transferPair(Wave &wave, const Instruction &instruction) {
  LaneMask lanes = wave.exec();
  if (lanes == 0)
    return issueEmpty<Mode::Group>(wave, instruction);
  unsigned size = instruction.variant & SizeMask;
  int64_t unit = instruction.variant & Strided ? 64 * size : size;
  Addresses lower = addressesOf<Mode::Group>(wave, instruction);
  Addresses upper = lower;
  lower.offset = instruction.offsets[0] * unit;
  upper.offset = instruction.offsets[1] * unit;
  // Both are translated first, since a load may overwrite its address.
  Access::Kind kind =
      instruction.destinations != 0 ? Access::Load : Access::Store;
  const Access accesses[] = {{wave, kind, lower, size, lanes},
                             {wave, kind, upper, size, lanes}};
  for (unsigned i = 0; i < 2; ++i) {
    if (kind == Access::Load)
      accesses[i].load(&wave.row(instruction.operands[0].first + i * size / 4),
                       false);
    else
      accesses[i].store(&wave.row(instruction.operands[1 + i].first),
                        Scope::Block);
  }
  if (kind == Access::Store)
    wave.dispatch.fruitlessPolls = 0;
  wave.issue(Wave::GroupMemory, instruction);
}

/// How many of the bytes of a scalar load exist. Compilers widen such loads,
/// past the end of their data but within its line of the cache.
unsigned existingBytes(Wave &wave, uint64_t address, unsigned size) {
  constexpr unsigned lineBytes = 64;
  const Allocation *allocation = wave.dispatch.launch.memory.find(address);
  if (!allocation)
    return size;
  uint64_t end = allocation->base + allocation->size;
  return address + size <= alignUp(end, lineBytes)
             ? std::min<uint64_t>(size, end - address)
             : size;
}

/// Loads if the instruction has a destination, and otherwise stores.
void transferScalars(Wave &wave, const Instruction &instruction) {
  const auto &operands = instruction.operands;
  uint64_t offset =
      operands[2].count != 0 ? wave.word(operands[2]) : operands[2].bits;
  Addresses addresses;
  addresses.base =
      (wave.pair(operands[1]) + offset + instruction.offsets[0]) & ~uint64_t{3};
  unsigned lane = firstLane(wave.exec());
  unsigned size = 4 * operands[0].count;
  uint32_t *words = &wave.scalars[operands[0].first];
  if (instruction.destinations == 0) {
    Access(wave, Access::Store, addresses, size, laneBit(lane))
        .store(lane, words, instruction.scope);
  } else {
    Access access(wave, Access::ScalarLoad, addresses,
                  existingBytes(wave, addresses.base, size), laneBit(lane));
    std::memset(words, poisonByte, size);
    access.load(lane, words, true);
  }
  wave.issue(Wave::ScalarMemory, instruction);
}

struct Width {
  const char *vectorName;
  const char *groupName;
  /// RDNA 3's in place of the first.
  const char *laterName;
  unsigned variant;
};

constexpr Width wholeWords[] = {{"dword", "b32", "b32", 4},
                                {"dwordx2", "b64", "b64", 8},
                                {"dwordx3", "b96", "b96", 12},
                                {"dwordx4", "b128", "b128", 16}};
constexpr Width narrowLoads[] = {
    {"ubyte", "u8", "u8", 1},
    {"sbyte", "i8", "i8", 1 | Signed},
    {"ushort", "u16", "u16", 2},
    {"sshort", "i16", "i16", 2 | Signed},
    {"ubyte_d16", "u8_d16", "d16_u8", 1 | LowerHalf},
    {"ubyte_d16_hi", "u8_d16_hi", "d16_hi_u8", 1 | UpperHalf},
    {"sbyte_d16", "i8_d16", "d16_i8", 1 | Signed | LowerHalf},
    {"sbyte_d16_hi", "i8_d16_hi", "d16_hi_i8", 1 | Signed | UpperHalf},
    {"short_d16", "u16_d16", "d16_b16", 2 | LowerHalf},
    {"short_d16_hi", "u16_d16_hi", "d16_hi_b16", 2 | UpperHalf}};
constexpr Width narrowStores[] = {
    {"byte", "b8", "b8", 1},
    {"short", "b16", "b16", 2},
    {"byte_d16_hi", "b8_d16_hi", "d16_hi_b8", 1 | UpperHalf},
    {"short_d16_hi", "b16_d16_hi", "d16_hi_b16", 2 | UpperHalf}};

template <Mode Kind>
void addTransfers(OperationTable &table, const char *prefix) {
  auto add = [&](bool isLoad, std::span<const Width> widths) {
    std::string verb = concat(prefix, isLoad ? "_load_" : "_store_");
    for (const Width &width : widths) {
      Operation operation =
          deferred(isLoad ? load<Kind> : store<Kind>, isLoad, width.variant);
      if (Kind == Mode::Group)
        table[verb + width.groupName] =
            table[concat(isLoad ? "ds_read_" : "ds_write_", width.groupName)] =
                operation;
      else
        table[verb + width.vectorName] = table[verb + width.laterName] =
            operation;
    }
  };
  add(true, wholeWords);
  add(true, narrowLoads);
  add(false, wholeWords);
  add(false, narrowStores);
}

} // namespace

void addMemoryOperations(OperationTable &table) {
  addTransfers<Mode::Flat>(table, "flat");
  addTransfers<Mode::Global>(table, "global");
  addTransfers<Mode::Private>(table, "scratch");
  addTransfers<Mode::Buffer>(table, "buffer");
  addTransfers<Mode::Group>(table, "ds");
  for (unsigned reads : {0, 1}) {
    const char *name = reads ? "ds_read2" : "ds_write2";
    const char *laterName = reads ? "ds_load_2addr" : "ds_store_2addr";
    for (unsigned size : {4, 8}) {
      table[concat(name, "_b", 8 * size)] =
          table[concat(laterName, "_b", 8 * size)] =
              deferred(transferPair, reads, size);
      table[concat(name, "st64_b", 8 * size)] =
          table[concat(laterName, "_stride64_b", 8 * size)] =
              deferred(transferPair, reads, size | Strided);
    }
    for (const char *width : {"", "x2", "x4", "x8", "x16"})
      table[concat(reads ? "s_load_dword" : "s_store_dword", width)] =
          deferred(transferScalars, reads);
  }
  for (unsigned bits = 32; bits <= 512; bits *= 2)
    table[concat("s_load_b", bits)] = deferred(transferScalars, 1);
}

} // namespace gpusim::gcn
