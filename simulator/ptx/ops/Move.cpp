// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Moves between registers, and conversions between address spaces.
#include "ptx/Access.h"
#include "ptx/Grid.h"
#include "ptx/Lanewise.h"
#include "ptx/Operations.h"
#include "ptx/Windows.h"

namespace gpusim::ptx {

constinit const Handler copyHandler =
    [](Warp &warp, const Instruction &instruction, LaneMask lanes) {
      warp.copy(warp.value(instruction, 0), warp.value(instruction, 1), lanes);
    };

namespace {

void decodeVectorMove(Builder &builder, Type type, unsigned length) {
  // Through temporaries, in case the move permutes registers.
  Builder::Operands values = builder.vector(1, length, type, false);
  for (Operand &value : values)
    value = builder.compute(copyHandler, {value});
  Builder::Operands targets = builder.vector(0, length, type, true);
  for (unsigned i = 0; i < length; ++i)
    builder.emit(copyHandler, {targets[i]}, {values[i]});
}

/// The number of elements, if the operand is a vector.
unsigned vectorLength(Builder &builder, size_t index) {
  const Argument &argument = builder.argument(index);
  if (argument.kind == Argument::Vector)
    return argument.items.size();
  std::optional<Binding> binding = builder.find(argument.name);
  return binding ? binding->vectorLength : 1;
}

void decodeMove(Builder &builder) {
  Type type = builder.takeType();
  builder.accepts.specialRegisters = builder.accepts.addresses = true;
  if (auto length = builder.takeOneOf({"v2", "v4"}))
    return decodeVectorMove(builder, type, 2 << *length);

  unsigned pieces = vectorLength(builder, 0);
  unsigned parts = vectorLength(builder, 1);
  requireForm(std::min(pieces, parts) == 1);
  Type part = type.withBits(type.bits / parts);
  Builder::Operands sources = builder.vector(1, parts, part, false);
  Operand whole = sources[0];
  for (unsigned i = 1; i < parts; ++i)
    whole = insertBits(builder, whole, sources[i], i * part.bits, part.bits);

  Type piece = type.withBits(type.bits / pieces);
  Builder::Operands targets = builder.vector(0, pieces, piece, true);
  for (unsigned i = pieces; i-- != 0;)
    builder.emitCopy(targets[i], extractBits(builder, whole, i * piece.bits));
}

template <int Sign>
void convertAddress(Warp &warp, const Instruction &instruction,
                    LaneMask lanes) {
  uint64_t base = windowBase(warp, instruction.space, 0);
  uint64_t stride = windowBase(warp, instruction.space, 1) - base;
  if (const Value &source = warp.value(instruction, 1);
      source.isUniform() && stride == 0)
    return warp.assign(instruction, 0, lanes, source.scalar() + Sign * base);
  const Row &address = warp.read(instruction, 1);
  Row &result = warp.write(instruction, 0, lanes);
  forEachLane(lanes, [&](unsigned lane) {
    result[lane] = address[lane] + Sign * (base + lane * stride);
  });
}

void decodeConvertAddress(Builder &builder) {
  bool fromGeneric = builder.take("to");
  builder.accepts.addresses = !fromGeneric;
  Handler handler = fromGeneric ? convertAddress<-1> : convertAddress<1>;
  Space space = builder.takeSpace();
  requireForm(space != Space::Generic && builder.takeType() == u64);
  if (space == Space::Global || space == Space::Const)
    handler = copyHandler;
  builder.emitPlain(handler, u64, {u64}).space = space;
}

Space spaceOf(Warp &warp, uint64_t address) {
  if (sharedWindows.contains(address))
    return Space::Shared;
  if (localWindows.contains(address))
    return Space::Local;
  const Allocation *allocation = warp.grid.environment.memory.find(address);
  if (!allocation || allocation->kind != MemoryKind::Constant)
    return Space::Global;
  return allocation ==
                 warp.grid.environment.memory.find(warp.grid.argumentsAddress)
             ? Space::Param
             : Space::Const;
}

void testSpace(Warp &warp, const Instruction &instruction, LaneMask lanes) {
  const Row &addresses = warp.read(instruction, 1);
  Row &result = warp.write(instruction, 0, lanes);
  forEachLane(lanes, [&](unsigned lane) {
    Space space = spaceOf(warp, addresses[lane]);
    // The window for kernel parameters lies inside the global one.
    result[lane] =
        space == instruction.space ||
        (space == Space::Param && instruction.space == Space::Global);
  });
}

void decodeTestSpace(Builder &builder) {
  Space space = builder.takeSpace();
  requireForm(space != Space::Generic);
  builder.emitPlain(testSpace, pred, {u64}).space = space;
}

} // namespace

void addMoves(OperationTable &table) {
  table["mov"] = decodeMove;
  table["cvta"] = decodeConvertAddress;
  table["isspacep"] = decodeTestSpace;
}

} // namespace gpusim::ptx
