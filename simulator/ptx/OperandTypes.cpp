// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "ptx/OperandTypes.h"

namespace gpusim::ptx {

bool registerFits(Type declared, Type wanted, bool mayBeWider) {
  if (declared == wanted)
    return true;
  if (declared == pred || wanted == pred || declared.bits < wanted.bits ||
      (declared.bits > wanted.bits && !mayBeWider))
    return false;
  return declared.kind == Type::Bits || wanted.kind == Type::Bits ||
         (declared.isInteger() && wanted.isInteger());
}

bool literalFits(Literal::Kind kind, Type wanted) {
  if (kind == Literal::Integer)
    return !wanted.isFloat();
  if (wanted.kind == Type::Bits)
    return wanted.bits == (kind == Literal::Single ? 32 : 64);
  return wanted == f32 || wanted == f64;
}

} // namespace gpusim::ptx
