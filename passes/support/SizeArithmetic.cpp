// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/support/SizeArithmetic.h"

#include "entry-abi/Entry.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;

namespace warpstack {
namespace {

/// Most lengths are 32-bit values, whose products need no test.
bool fitsInBits(IRBuilderBase &builder, Value *left, Value *right,
                bool multiply) {
  const DataLayout &layout =
      builder.GetInsertBlock()->getModule()->getDataLayout();
  unsigned leftBits = computeKnownBits(left, layout).countMaxActiveBits();
  unsigned rightBits = computeKnownBits(right, layout).countMaxActiveBits();
  unsigned bits =
      multiply ? leftBits + rightBits : std::max(leftBits, rightBits) + 1;
  return bits <= left->getType()->getIntegerBitWidth();
}

Value *addSaturating(IRBuilderBase &builder, Value *left, Value *right) {
  if (fitsInBits(builder, left, right, /*multiply=*/false))
    return builder.CreateNUWAdd(left, right);
  return builder.CreateBinaryIntrinsic(Intrinsic::uadd_sat, left, right);
}

} // namespace

Value *multiplySaturating(IRBuilderBase &builder, Value *left, Value *right) {
  if (auto *factor = dyn_cast<ConstantInt>(right); factor && factor->isOne())
    return left;
  if (fitsInBits(builder, left, right, /*multiply=*/true))
    return builder.CreateNUWMul(left, right);
  Value *product =
      builder.CreateBinaryIntrinsic(Intrinsic::umul_with_overflow, left, right);
  return builder.CreateSelect(builder.CreateExtractValue(product, 1),
                              Constant::getAllOnesValue(left->getType()),
                              builder.CreateExtractValue(product, 0));
}

Value *rebuildSaturating(IRBuilderBase &builder, Value *size) {
  auto *step = dyn_cast<BinaryOperator>(size);
  if (!step)
    return size;
  auto operand = [&](unsigned index) {
    return rebuildSaturating(builder, step->getOperand(index));
  };
  Instruction::BinaryOps opcode = step->getOpcode();
  // Rounding up to an alignment divides, and multiplies again.
  if (opcode == Instruction::UDiv && isa<ConstantInt>(step->getOperand(1)))
    return builder.CreateUDiv(operand(0), step->getOperand(1));
  if ((opcode != Instruction::Mul && opcode != Instruction::Add) ||
      !step->hasNoUnsignedWrap())
    return size;
  Value *left = operand(0);
  Value *right = operand(1);
  return opcode == Instruction::Mul ? multiplySaturating(builder, left, right)
                                    : addSaturating(builder, left, right);
}

Value *clampToBits(IRBuilderBase &builder, Value *size, unsigned bits) {
  const DataLayout &layout =
      builder.GetInsertBlock()->getModule()->getDataLayout();
  if (size->getType()->getIntegerBitWidth() <= bits ||
      computeKnownBits(size, layout).countMaxActiveBits() <= bits)
    return size;
  return builder.CreateBinaryIntrinsic(
      Intrinsic::umin, size, ConstantInt::get(size->getType(), maxUIntN(bits)));
}

Value *addAlignmentSlack(IRBuilderBase &builder, Value *bytes,
                         Align alignment) {
  if (alignment <= abi::StackAlignment)
    return bytes;
  return addSaturating(
      builder, bytes,
      builder.getInt64(alignment.value() - abi::StackAlignment));
}

Value *alignPointerUp(IRBuilderBase &builder, Value *pointer, Align alignment) {
  if (alignment <= abi::StackAlignment)
    return pointer;
  Value *address = builder.CreatePtrToInt(pointer, builder.getInt64Ty());
  return builder.CreatePtrAdd(
      pointer,
      builder.CreateAnd(builder.CreateNeg(address), alignment.value() - 1));
}

} // namespace warpstack
