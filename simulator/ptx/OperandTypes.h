// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What ptxas lets stand for an operand of an instruction's type.
#pragma once

#include "ptx/Lexer.h"

namespace gpusim::ptx {

/// Untyped bits agree with any type, and integers with each other. Only loads,
/// stores and conversions take a register that is wider than their type.
bool registerFits(Type declared, Type wanted, bool mayBeWider = false);

/// ptxas converts between the two sizes of floating-point constant, but never
/// between those and integers.
bool literalFits(Literal::Kind kind, Type wanted);

} // namespace gpusim::ptx
