// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "core/Rounding.h"
#include "core/Text.h"
#include "gcn/Access.h"
#include "gcn/Dispatch.h"
#include "gcn/Handlers.h"

namespace gpusim::gcn {
namespace {

/// The first three are those that PCI Express carries to the host.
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
  RealMin,
  RealMax,
  /// Of two numbers of 16 bits.
  HalvesAdd,
  BfloatsAdd,
};

uint32_t addPairs(const FloatFormat &format, uint32_t a, uint32_t b) {
  auto sum = [&](unsigned at) -> uint32_t {
    return format.encodeKeepingNan(format.decode(a >> at & 0xffff) +
                                       format.decode(b >> at & 0xffff),
                                   Rounding::NearestEven);
  };
  return sum(0) | sum(16) << 16;
}

template <typename T>
T updated(unsigned update, T old, T value, T expected) {
  if (update >= HalvesAdd)
    return addPairs(update == HalvesAdd ? halfFormat : bfloatFormat, old,
                    value);
  using S = std::make_signed_t<T>;
  using Real = std::conditional_t<sizeof(T) == 8, double, float>;
  auto a = fromBits<Real>(old);
  auto b = fromBits<Real>(value);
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
                       T(toBits(a + b)),
                       T(toBits(minimum(a, b))),
                       T(toBits(maximum(a, b)))};
  return results[update];
}

/// Returns true if the lane changed memory.
template <typename T>
bool updateLane(Wave &wave, const Instruction &instruction, Cell cell,
                unsigned lane, T value, T expected) {
  if (wave.group.cache && cell.segment != Cell::Group)
    wave.group.cache->complete(wave.index, cell.data);
  auto *word = reinterpret_cast<T *>(cell.data);
  auto key = static_cast<T>(cell.key());
  T stored = __atomic_load_n(word, __ATOMIC_RELAXED);
  T result = 0;
  // Only the host's threads can get in between.
  do
    result =
        updated<T>(instruction.variant, stored ^ key, value, expected) ^ key;
  while (cell.segment == Cell::Host &&
         !__atomic_compare_exchange_n(word, &stored, result, false,
                                      __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));
  if (cell.segment != Cell::Host)
    *word = result;
  if (instruction.destinations != 0)
    setLane<T>(wave.row(instruction.operands[0].first).data(), lane,
               stored ^ key);
  return result != stored;
}

template <Mode Kind, typename T>
void atomic(Wave &wave, const Instruction &instruction) {
  LaneMask lanes = wave.exec();
  if (lanes == 0)
    return issueEmpty<Kind>(wave, instruction);
  unsigned update = instruction.variant;
  const Operand *data = &instruction.operands[instruction.destinations + 1];
  unsigned valueAt = data->first;
  unsigned expectedAt =
      update == CompareSwap ? valueAt + sizeof(T) / 4 : valueAt;
  if (Kind == Mode::Group && update == CompareSwap) {
    expectedAt = data[1].first;
    if (!wave.processor.isRdna())
      std::swap(valueAt, expectedAt);
  }

  Addresses addresses = addressesOf<Kind>(wave, instruction);
  Access access(wave, Access::Atomic, addresses, sizeof(T), lanes);
  bool changed = false;
  auto visit = [&](unsigned lane) {
    Cell cell = access.cell(lane);
    if (addresses[lane] % sizeof(T) != 0)
      access.refuse(FaultKind::MisalignedAddress, lane, "misaligned");
    if (cell.segment == Cell::Host && update > CompareSwap)
      access.refuse(FaultKind::WrongAddressSpace, lane,
                    "host-mapped memory, which takes only add, swap and "
                    "compare-and-swap");
    changed |= updateLane(wave, instruction, cell, lane,
                          laneOf<T>(wave.row(valueAt).data(), lane),
                          laneOf<T>(wave.row(expectedAt).data(), lane));
  };
  // The seed chooses the lane that goes first.
  LaneMask later = laneBit(wave.dispatch.random.below(maxLanes)) - 1;
  forEachLane(lanes & ~later, visit);
  forEachLane(lanes & later, visit);

  if (changed)
    wave.dispatch.fruitlessPolls = 0;
  else
    wave.notePoll(access.reaches(Cell::Host));
  access.issue<Kind>(instruction);
}

/// `name` is for flat and global memory, and `groupName` has no type.
template <typename T>
void addAtomic(OperationTable &table, unsigned update, const std::string &name,
               const char *groupName, const std::string &type) {
  // Either modifier asks for the old value.
  for (std::string_view form : {"", " glc", " sc0"}) {
    unsigned returns = !form.empty();
    table[concat("flat_atomic_", name, form)] =
        deferred(atomic<Mode::Flat, T>, returns, update);
    table[concat("global_atomic_", name, form)] =
        deferred(atomic<Mode::Global, T>, returns, update);
    table[concat("ds_", groupName, returns ? "_rtn_" : "_", type)] =
        deferred(atomic<Mode::Group, T>, returns, update);
  }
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
      {"smax", "max", "i"}, {"add", "add", "f"},     {"min", "min", "f"},
      {"max", "max", "f"}};
  for (unsigned update = 0; update < std::size(names); ++update) {
    auto [flat, group, letter] = names[update];
    std::string type = concat(letter, bits);
    if (update < RealAdd)
      addAtomic<T>(table, update, concat(flat, bits == 64 ? "_x2" : ""), group,
                   type);
    // Real numbers always have their type in the name, and on RDNA 3 all do.
    bool swaps = update == Swap || update == CompareSwap;
    const char *laterGroup = update == Swap ? "storexchg" : "cmpstore";
    addAtomic<T>(table, update, concat(swaps ? flat : group, "_", type),
                 swaps ? laterGroup : group, type);
  }
}

} // namespace

void addAtomicOperations(OperationTable &table) {
  addAtomics<uint32_t>(table);
  addAtomics<uint64_t>(table);
  addAtomic<uint32_t>(table, HalvesAdd, "pk_add_f16", "pk_add", "f16");
  addAtomic<uint32_t>(table, BfloatsAdd, "pk_add_bf16", "pk_add", "bf16");
}

} // namespace gpusim::gcn
