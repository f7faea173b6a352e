// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The instruction set. Each file in ops/ decodes one family of operations and
// holds the handlers that execute them.
#pragma once

#include "core/Rounding.h"
#include "ptx/Builder.h"

namespace gpusim::ptx {

/// For each opcode, what emits its instructions.
using OperationTable =
    std::unordered_map<std::string_view, void (*)(Builder &)>;

void addArithmeticOperations(OperationTable &table);
void addAtomicOperations(OperationTable &table);
void addBitOperations(OperationTable &table);
void addComparisons(OperationTable &table);
void addControlOperations(OperationTable &table);
void addConversions(OperationTable &table);
void addFloatOperations(OperationTable &table);
void addMemoryOperations(OperationTable &table);
void addMoves(OperationTable &table);
void addSynchronization(OperationTable &table);

// What the families share.

// These work at every width, since a row's upper bits mean nothing.
extern const Handler copyHandler;
extern const Handler addHandler;
extern const Handler andHandler;
extern const Handler orHandler;
extern const Handler xorHandler;
extern const Handler notHandler;
/// Its sources are the value if true, the value if false, and the predicate.
extern const Handler selectHandler;

/// Returns nothing if there is no special register of this name.
std::optional<Operand> readSpecialRegister(Builder &builder,
                                           std::string_view name, Type type);
void emitReturn(Builder &builder);
/// Stores eight bytes in the frame's local memory.
void emitLocalStore(Builder &builder, uint64_t offset, Operand value);

/// Extends an integer of `type` to 64 bits.
Operand extend(Builder &builder, Operand value, Type type);
/// Clamps a signed 64-bit integer to the range of `type`.
Operand clampTo(Builder &builder, Operand value, Type type);
Operand extractBits(Builder &builder, Operand value, unsigned position);
/// Replaces `width` bits of `whole` with the low bits of `part`.
Operand insertBits(Builder &builder, Operand whole, Operand part,
                   unsigned position, unsigned width);

/// Decodes the floating-point form of add, sub, mul, mad, div, abs, neg, min or
/// max, whose type has been taken.
void decodeFloatArithmetic(Builder &builder, Type type);
std::optional<Rounding> takeRounding(Builder &builder);
/// Like Builder::compute, under a rounding mode.
Operand computeRounded(Builder &builder, Handler handler,
                       const Builder::Operands &sources, Rounding rounding);
/// Converts any floating-point type to double, exactly.
Operand widen(Builder &builder, Operand value, Type type);
/// Rounds a double to any floating-point type.
Operand narrow(Builder &builder, Operand value, Type type, Rounding rounding);
/// Replaces a subnormal number with a zero of the same sign.
Operand flushSubnormal(Builder &builder, Operand value, Type type);
/// Clamps a float or double to [0, 1].
Operand saturate(Builder &builder, Operand value, Type type);

/// What the modifiers of a memory operation say about ordering.
struct Ordering {
  bool strong = false;
  bool releases = false;
  Scope scope = Scope::Device;
};
Ordering takeOrdering(Builder &builder);
void emitFence(Builder &builder, Scope scope);

} // namespace gpusim::ptx
