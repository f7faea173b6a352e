// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Loads, stores, and allocation on the hardware stack.
#include "ptx/Access.h"
#include "ptx/Grid.h"
#include "ptx/Lanewise.h"
#include "ptx/Operations.h"

namespace gpusim::ptx {
namespace {

// On hardware, equal local addresses of different threads are the same number,
// so lanes can keep theirs in one word; GCC's simd regions do, with their stack
// pointer. Such a word holds `anyThreadsLocal` plus the address, and a load
// turns that back into each lane's own pointer.
constexpr uint64_t anyThreadsLocal = 0xd1ce'10ca'1500'0000;

bool isAnyThreadsLocal(uint64_t word) {
  return word - anyThreadsLocal < localWindows.windowBytes;
}

/// What an eight-byte word holds after all of the lanes store `value` in it.
uint64_t commonWord(Warp &warp, const Access &access, unsigned index,
                    const Value &value) {
  uint64_t word = value[access.leader];
  if (!localWindows.contains(word))
    return word;
  uint64_t address = word - warp.localBase(access.leader);
  bool isOwn = address < localWindows.windowBytes;
  forEachLane(access.lanes, [&](unsigned lane) {
    isOwn &= value[lane] == warp.localBase(lane) + address;
  });
  // A lone lane is publishing its own pointer, unless the word is such already.
  bool isCommon =
      access.lanes != laneBit(access.leader) ||
      isAnyThreadsLocal(access.loadBuffered(access.leader, index, 8));
  return isOwn && isCommon ? anyThreadsLocal + address : word;
}

void assignCommonWord(Warp &warp, Value &target, LaneMask lanes,
                      uint64_t word) {
  if (!isAnyThreadsLocal(word))
    return warp.assign(target, lanes, word);
  Row &pointers = warp.write(target, lanes);
  forEachLane(lanes, [&](unsigned lane) {
    pointers[lane] = warp.localBase(lane) + (word - anyThreadsLocal);
  });
}

/// The operands are the elements, then the address.
template <typename T>
void load(Warp &warp, const Instruction &instruction, LaneMask lanes) {
  unsigned length = instruction.destinationCount;
  Access access(warp, Access::Load, instruction, length, length * sizeof(T),
                lanes);
  if (instruction.strong && access.localLanes == 0)
    access.notePoll(instruction);

  for (unsigned index = 0; index < length; ++index) {
    auto buffered = [&](unsigned lane) {
      return static_cast<T>(access.loadBuffered(lane, index, sizeof(T)));
    };
    if (access.isUniform()) {
      T value = warp.stores ? buffered(access.leader)
                            : access.cell(access.leader).load<T>(index);
      assignCommonWord(warp, warp.value(instruction, index), lanes,
                       toBits(value));
      continue;
    }
    Row &result = warp.write(instruction, index, lanes);
    if (warp.stores)
      for (LaneMask rest = lanes; rest != 0; rest &= rest - 1)
        result[firstLane(rest)] = toBits(buffered(firstLane(rest)));
    else
      access.forEachCell([&](unsigned lane, Cell cell) {
        result[lane] = toBits(cell.load<T>(index));
      });
  }
}

/// The operands are the address, then the elements.
template <typename T>
void store(Warp &warp, const Instruction &instruction, LaneMask lanes) {
  unsigned length = instruction.operandCount - 1;
  Access access(warp, Access::Store, instruction, 0, length * sizeof(T), lanes);
  if (access.localLanes != lanes) {
    warp.grid.fruitlessPolls = 0;
    if (instruction.strong)
      warp.noteSignal();
  }

  for (unsigned index = 0; index < length; ++index) {
    const Value &value = warp.value(instruction, index + 1);
    if (access.isUniform()) {
      uint64_t word = sizeof(T) == 8 ? commonWord(warp, access, index, value)
                                     : value[access.leader];
      if (warp.stores)
        access.storeBuffered(access.leader, index, sizeof(T), word,
                             instruction.strong);
      else
        access.cell(access.leader).store<T>(index, word);
    } else if (warp.stores) {
      for (LaneMask rest = lanes; rest != 0; rest &= rest - 1)
        access.storeBuffered(firstLane(rest), index, sizeof(T),
                             value[firstLane(rest)], instruction.strong);
    } else {
      const Row &values = warp.read(instruction, index + 1);
      access.forEachCell([&](unsigned lane, Cell cell) {
        cell.store<T>(index, values[lane]);
      });
    }
  }
}

/// What ld and st have in common.
struct Transfer {
  explicit Transfer(Builder &builder)
      : ordering(takeOrdering(builder)), space(builder.takeSpace()),
        type(builder.takeType()) {
    builder.accepts.widerRegisters = true;
    if (auto vector = builder.takeOneOf({"v2", "v4"}))
      length = 2 << *vector;
    builder.takeOneOf({"ca", "cg", "cs", "lu", "cv", "wb", "wt"});
    builder.ignore({"L1::", "L2::evict", "L2::64B", "L2::128B", "L2::256B"});
    requireForm(type != pred &&
                (length * type.bytes() <= 16 || space == Space::Param));
  }

  void emit(Builder &builder, Handler handler, const Builder::Address &address,
            const Builder::Operands &destinations,
            const Builder::Operands &sources) const {
    Instruction &instruction = builder.emit(handler, destinations, sources);
    instruction.immediate = address.offset;
    instruction.space = address.space;
    instruction.strong = ordering.strong;
  }

  /// A part of a parameter that is kept in rows.
  struct Field {
    Operand row;
    unsigned position;
    bool fillsParameter;
  };

  /// Where each element lies, or nothing if the operand is in memory.
  std::vector<Field> findFields(Builder &builder, size_t index) const {
    const Argument &place = builder.argument(index);
    std::optional<Binding> binding = builder.find(place.name);
    if (!binding || binding->kind != Binding::Parameter)
      return {};
    requireForm(space == Space::Param && place.kind == Argument::Address);
    uint64_t offset = place.offset;
    // Elements at the end of a load that are declared unused may lie outside.
    unsigned used = length;
    while (index == 1 && used > 1 &&
           uint64_t{builder.usedBytes} >> (used - 1) * type.bytes() == 0)
      --used;
    if (offset % type.bytes() != 0 || offset >= binding->size ||
        offset + used * type.bytes() > binding->size)
      throw SyntaxError("the access is misaligned, or outside the parameter");
    std::vector<Field> fields;
    for (unsigned i = 0; i < used; ++i, offset += type.bytes())
      fields.push_back({{static_cast<uint32_t>(binding->value + offset / 8)},
                        static_cast<unsigned>(offset % 8 * 8),
                        type.bytes() == binding->size});
    return fields;
  }

  Ordering ordering;
  Space space;
  Type type;
  unsigned length = 1;
};

void decodeLoad(Builder &builder) {
  Transfer transfer(builder);
  builder.take("nc");
  Type type = transfer.type;
  Builder::Operands targets = builder.vector(0, transfer.length, type, true);
  std::vector<Transfer::Field> fields = transfer.findFields(builder, 1);
  for (size_t i = 0; i < fields.size(); ++i) {
    Operand bits = extractBits(builder, fields[i].row, fields[i].position);
    builder.emitCopy(targets[i], extend(builder, bits, type));
  }
  if (!fields.empty())
    return;
  Builder::Address address = builder.address(1, transfer.space);
  Handler handler =
      forStorage(type, []<typename T>(Tag<T>) -> Handler { return load<T>; });
  transfer.emit(builder, handler, address, targets, {address.base});
}

void decodeStore(Builder &builder) {
  Transfer transfer(builder);
  Type type = transfer.type;
  Builder::Operands values = builder.vector(1, transfer.length, type, false);
  std::vector<Transfer::Field> fields = transfer.findFields(builder, 0);
  for (size_t i = 0; i < fields.size(); ++i) {
    auto [row, position, fillsParameter] = fields[i];
    builder.emitCopy(
        row, fillsParameter || type.bits == 64
                 ? values[i]
                 : insertBits(builder, row, values[i], position, type.bits));
  }
  if (!fields.empty())
    return;
  if (transfer.ordering.releases)
    emitFence(builder, transfer.ordering.scope);
  Builder::Address address = builder.address(0, transfer.space);
  values.insert(values.begin(), address.base);
  Handler handler = forStorage(type, []<typename T>(Tag<T>) -> Handler {
    return store<std::make_unsigned_t<T>>;
  });
  transfer.emit(builder, handler, address, {}, values);
}

void decodePrefetch(Builder &builder) {
  builder.ignore({"L1", "L2"});
  builder.compute(copyHandler, {builder.address(0, builder.takeSpace()).base});
}

void allocate(Warp &warp, const Instruction &instruction, LaneMask lanes) {
  forEachLane(lanes, [&](unsigned lane) {
    uint64_t size = warp.value(instruction, 1)[lane];
    warp.checkStack(warp.frame(), lane, size, true);
    warp.assign(instruction, 0, laneBit(lane),
                warp.local.push(lane, 0, size, instruction.immediate));
  });
}

void decodeAlloca(Builder &builder) {
  Type type = builder.takeType();
  uint64_t alignment =
      builder.arity() > 2 ? builder.argument(2).literal.bits : 8;
  requireForm(std::has_single_bit(alignment) &&
              alignment <= LocalMemory::maxAlignment);
  Operand size = extend(builder, builder.source(1, type), type);
  builder.emit(allocate, {builder.destination(0, type)}, {size}).immediate =
      static_cast<int64_t>(alignment);
  builder.code.usesLocalMemory = true;
}

void saveStack(Warp &warp, const Instruction &instruction, LaneMask lanes) {
  forEachLane(lanes, [&](unsigned lane) {
    warp.assign(instruction, 0, laneBit(lane), warp.local.pointer(lane));
  });
}

void restoreStack(Warp &warp, const Instruction &instruction, LaneMask lanes) {
  forEachLane(lanes, [&](unsigned lane) {
    uint64_t saved = warp.value(instruction, 0)[lane];
    if (saved > warp.value({LocalBaseRow})[lane] ||
        saved < warp.local.pointer(lane))
      throw Fault(FaultKind::IllegalAddress, lane,
                  "the value is not one that stacksave gave this call");
    warp.local.setPointer(lane, saved);
  });
}

void decodeStackSave(Builder &builder) {
  builder.emitPlain(saveStack, builder.takeType(), {});
  builder.code.usesLocalMemory = true;
}

void decodeStackRestore(Builder &builder) {
  Type type = builder.takeType();
  builder.emit(restoreStack, {},
               {extend(builder, builder.source(0, type), type)});
  builder.code.usesLocalMemory = true;
}

} // namespace

void emitLocalStore(Builder &builder, uint64_t offset, Operand value) {
  Instruction &instruction =
      builder.emit(store<uint64_t>, {}, {{LocalBaseRow}, value});
  instruction.immediate = static_cast<int64_t>(offset);
  instruction.space = Space::Local;
}

void addMemoryOperations(OperationTable &table) {
  table["ld"] = table["ldu"] = decodeLoad;
  table["st"] = decodeStore;
  table["prefetch"] = table["prefetchu"] = decodePrefetch;
  table["alloca"] = decodeAlloca;
  table["stacksave"] = decodeStackSave;
  table["stackrestore"] = decodeStackRestore;
}

} // namespace gpusim::ptx
