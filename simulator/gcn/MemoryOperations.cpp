// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Loads, stores and atomic operations, for each way of forming an address.
#include "core/Text.h"
#include "gcn/Access.h"
#include "gcn/Handlers.h"

#include <algorithm>

namespace gpusim::gcn {
namespace {

enum Mode { Flat, Global, Buffer, Group };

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

template <Mode Kind>
Address addressOf(Wave &wave, const Instruction &instruction, unsigned lane) {
  const std::vector<Operand> &operands = instruction.operands;
  unsigned index = Kind == Buffer ? 1 : instruction.destinations;
  uint64_t address =
      wave.readLane(operands[index], lane) + instruction.offsets[0];
  auto low = static_cast<uint32_t>(address);
  if (Kind == Group)
    return {Address::Group, low};
  if (Kind == Global)
    return {Address::Global, address + wave.readScalar(operands.back(), {64})};
  if (Kind == Buffer) {
    uint64_t descriptor = wave.pair(operands[2].first);
    uint64_t base =
        descriptor % groupAperture + wave.readScalar(operands[3], {32});
    bool swizzled = descriptor >> 63;
    return swizzled ? Address{Address::Private, low, base}
                    : Address{Address::Global, base + low};
  }
  if (address - low == groupAperture)
    return {Address::Group, low};
  if (address - low == privateAperture)
    return {Address::Private, low, wave.pair(FlatScratch)};
  return {Address::Global, address};
}

/// Visits each lane's address, and then records the operation.
template <Mode Kind, typename Visitor>
void forEachAddress(Wave &wave, const Instruction &instruction, Visitor visit) {
  Access access(wave);
  bool inGroup = Kind == Group;
  bool elsewhere =
      Kind == Global || Kind == Buffer || (Kind == Flat && !wave.exec());
  forEachLane(wave.exec(), [&](unsigned lane) {
    Address address = addressOf<Kind>(wave, instruction, lane);
    (address.segment == Address::Group ? inGroup : elsewhere) = true;
    visit(access, lane, address);
  });
  if (inGroup)
    wave.issue(Wave::GroupMemory, instruction);
  if (elsewhere)
    wave.issue(Wave::VectorMemory, instruction);
}

void loadInto(Wave &wave, Access &access, unsigned lane, const Address &address,
              unsigned first, unsigned variant) {
  unsigned size = variant & SizeMask;
  alignas(8) std::array<uint32_t, 4> words{};
  access.load(lane, address, words.data(), size);
  if (variant & Signed)
    words[0] = extractField<int32_t>(words[0], 0, 8 * size);
  if (variant & LowerHalf)
    words[0] = (wave.vector(first, lane) & 0xffff0000) | (words[0] & 0xffff);
  if (variant & UpperHalf)
    words[0] = (wave.vector(first, lane) & 0xffff) | words[0] << 16;
  for (unsigned word = 0; 4 * word < size; ++word)
    wave.vector(first + word, lane) = words[word];
}

void storeFrom(Wave &wave, Access &access, unsigned lane,
               const Address &address, unsigned first, unsigned variant) {
  unsigned size = variant & SizeMask;
  alignas(8) std::array<uint32_t, 4> words{};
  for (unsigned word = 0; 4 * word < size; ++word)
    words[word] =
        wave.vector(first + word, lane) >> (variant & UpperHalf ? 16 : 0);
  access.store(lane, address, words.data(), size);
}

/// Loads if the instruction has a destination, and otherwise stores.
template <Mode Kind>
void transfer(Wave &wave, const Instruction &instruction) {
  bool loads = instruction.destinations != 0;
  unsigned data = instruction.operands[loads || Kind == Buffer ? 0 : 1].first;
  forEachAddress<Kind>(
      wave, instruction, [&](Access &access, unsigned lane, Address address) {
        (loads ? loadInto : storeFrom)(wave, access, lane, address, data,
                                       instruction.variant);
      });
}

/// ds_read2 and ds_write2.
void transferPair(Wave &wave, const Instruction &instruction) {
  unsigned size = instruction.variant & SizeMask;
  int64_t unit = instruction.variant & Strided ? 64 * size : size;
  const std::vector<Operand> &operands = instruction.operands;
  forEachAddress<Group>(
      wave, instruction, [&](Access &access, unsigned lane, Address address) {
        uint64_t base = address.offset - instruction.offsets[0];
        for (unsigned i = 0; i < 2; ++i) {
          address.offset =
              static_cast<uint32_t>(base + instruction.offsets[i] * unit);
          if (instruction.destinations != 0)
            loadInto(wave, access, lane, address,
                     operands[0].first + i * size / 4, size);
          else
            storeFrom(wave, access, lane, address, operands[1 + i].first, size);
        }
      });
}

void loadScalars(Wave &wave, const Instruction &instruction) {
  const std::vector<Operand> &operands = instruction.operands;
  uint64_t address = wave.pair(operands[1].first) +
                     wave.readScalar(operands[2], {32}) +
                     instruction.offsets[0];
  Access(wave).load(std::countr_zero(wave.exec()) % waveSize,
                    {Address::Global, address & ~uint64_t{3}},
                    &wave.scalars[operands[0].first], 4 * operands[0].count);
  wave.issue(Wave::ScalarMemory, instruction);
}

/// The first three can cross the bus to the host.
enum Update : unsigned {
  Add,
  Swap,
  CompareSwap,
  Subtract,
  And,
  Or,
  Xor,
  Increment,
  Decrement,
  Min,
  Max,
  SignedMin,
  SignedMax,
  RealAdd,
};

template <typename T>
T updated(unsigned update, T old, T value, T expected) {
  using S = std::make_signed_t<T>;
  using Real = std::conditional_t<sizeof(T) == 8, double, float>;
  const T results[] = {old + value,
                       value,
                       old == expected ? value : old,
                       old - value,
                       old & value,
                       old | value,
                       old ^ value,
                       old >= value ? 0 : old + 1,
                       old == 0 || old > value ? value : old - 1,
                       std::min(old, value),
                       std::max(old, value),
                       T(std::min<S>(old, value)),
                       T(std::max<S>(old, value)),
                       T(toBits(fromBits<Real>(old) + fromBits<Real>(value)))};
  return results[update];
}

template <Mode Kind, typename T>
void atomic(Wave &wave, const Instruction &instruction) {
  const std::vector<Operand> &operands = instruction.operands;
  constexpr unsigned words = sizeof(T) / 4;
  unsigned update = instruction.variant;
  unsigned valueAt = operands[instruction.destinations + 1].first;
  unsigned expectedAt = update == CompareSwap ? valueAt + words : valueAt;
  if (Kind == Group && update == CompareSwap)
    expectedAt = std::exchange(valueAt, operands.back().first);

  bool changed = wave.exec() == 0;
  forEachAddress<Kind>(
      wave, instruction, [&](Access &access, unsigned lane, Address address) {
        auto read = [&](unsigned first) -> T {
          return uint64_t{wave.vector(first + words - 1, lane)} << 32 |
                 wave.vector(first, lane);
        };
        Bytes bytes = access.locateAtomic(lane, address, sizeof(T),
                                          update <= CompareSwap);
        auto *cell = reinterpret_cast<T *>(bytes.data);
        auto key = static_cast<T>(bytes.key);
        T stored = __atomic_load_n(cell, __ATOMIC_RELAXED);
        T result = 0;
        do
          result = updated<T>(update, stored ^ key, read(valueAt),
                              read(expectedAt)) ^
                   key;
        while (!__atomic_compare_exchange_n(
            cell, &stored, result, false, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));
        changed |= result != stored;
        for (unsigned word = 0; word < words * instruction.destinations; ++word)
          wave.vector(operands[0].first + word, lane) =
              (stored ^ key) >> 32 * word;
      });
  if (!changed)
    wave.state = Wave::Polling;
}

/// ds_bpermute_b32 pulls each lane's value, and ds_permute_b32 pushes it.
template <bool Pulls>
void permuteLanes(Wave &wave, const Instruction &instruction) {
  Row result{};
  LaneMask lanes = wave.exec();
  forEachLane(lanes, [&](unsigned lane) {
    unsigned other =
        addressOf<Group>(wave, instruction, lane).offset / 4 % waveSize;
    if (lanes >> other & 1)
      result[Pulls ? lane : other] =
          wave.readLane(instruction.operands[2], Pulls ? other : lane);
  });
  wave.commit(instruction, 0, {32}, lanes, result);
  wave.issue(Wave::GroupMemory, instruction);
}

struct Width {
  const char *vectorName;
  const char *groupName;
  unsigned variant;
};

constexpr Width wholeWords[] = {{"dword", "b32", 4},
                                {"dwordx2", "b64", 8},
                                {"dwordx3", "b96", 12},
                                {"dwordx4", "b128", 16}};
constexpr Width narrowLoads[] = {{"ubyte", "u8", 1},
                                 {"sbyte", "i8", 1 | Signed},
                                 {"ushort", "u16", 2},
                                 {"sshort", "i16", 2 | Signed},
                                 {"ubyte_d16", "u8_d16", 1 | LowerHalf},
                                 {"ubyte_d16_hi", "u8_d16_hi", 1 | UpperHalf},
                                 {"short_d16", "u16_d16", 2 | LowerHalf},
                                 {"short_d16_hi", "u16_d16_hi", 2 | UpperHalf}};
constexpr Width narrowStores[] = {
    {"byte", "b8", 1},
    {"short", "b16", 2},
    {"byte_d16_hi", "b8_d16_hi", 1 | UpperHalf},
    {"short_d16_hi", "b16_d16_hi", 2 | UpperHalf}};

template <Mode Kind>
void addTransfers(OperationTable &table, const char *load, const char *store) {
  auto add = [&](const char *prefix, std::span<const Width> widths) {
    for (const Width &width : widths)
      table[concat(prefix,
                   Kind == Group ? width.groupName : width.vectorName)] = {
          transfer<Kind>, prefix == load, width.variant};
  };
  add(load, wholeWords);
  add(load, narrowLoads);
  add(store, wholeWords);
  add(store, narrowStores);
}

template <typename T>
void addAtomics(OperationTable &table) {
  constexpr unsigned bits = 8 * sizeof(T);
  // In the order of Update: the flat name, the group name, and its type.
  constexpr std::array<const char *, 3> names[] = {
      {"add", "add", "u"},  {"swap", "wrxchg", "b"}, {"cmpswap", "cmpst", "b"},
      {"sub", "sub", "u"},  {"and", "and", "b"},     {"or", "or", "b"},
      {"xor", "xor", "b"},  {"inc", "inc", "u"},     {"dec", "dec", "u"},
      {"umin", "min", "u"}, {"umax", "max", "u"},    {"smin", "min", "i"},
      {"smax", "max", "i"}, {"add", "add", "f"}};
  for (unsigned update = 0; update < std::size(names); ++update) {
    auto [flat, group, type] = names[update];
    std::string suffix = update == RealAdd ? concat("_f", bits)
                         : bits == 64      ? "_x2"
                                           : "";
    for (unsigned returns : {0, 1}) {
      std::string name =
          concat("_atomic_", flat, suffix, returns ? " glc" : "");
      table["flat" + name] = {atomic<Flat, T>, returns, update};
      table["global" + name] = {atomic<Global, T>, returns, update};
      table[concat("ds_", group, returns ? "_rtn_" : "_", type, bits)] = {
          atomic<Group, T>, returns, update};
    }
  }
  for (unsigned reads : {0, 1}) {
    const char *name = reads ? "ds_read2" : "ds_write2";
    table[concat(name, "_b", bits)] = {transferPair, reads, bits / 8};
    table[concat(name, "st64_b", bits)] = {transferPair, reads,
                                           bits / 8 | Strided};
  }
}

} // namespace

void addMemoryOperations(OperationTable &table) {
  addTransfers<Flat>(table, "flat_load_", "flat_store_");
  addTransfers<Global>(table, "global_load_", "global_store_");
  addTransfers<Buffer>(table, "buffer_load_", "buffer_store_");
  addTransfers<Group>(table, "ds_read_", "ds_write_");
  addAtomics<uint32_t>(table);
  addAtomics<uint64_t>(table);
  for (const char *width : {"", "x2", "x4", "x8", "x16"})
    table[concat("s_load_dword", width)] = {loadScalars};
  table["ds_bpermute_b32"] = {permuteLanes<true>};
  table["ds_permute_b32"] = {permuteLanes<false>};
}

} // namespace gpusim::gcn
