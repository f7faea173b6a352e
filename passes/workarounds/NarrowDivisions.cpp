// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// AMD's back end divides narrow operands as floats, or in 32 bits where they
// have 64. It then gets these wrong:
//
// - Unsigned numbers with leading ones, as in UINT64_MAX / n.
// - The least narrow number divided by -1, whose quotient needs one more bit.
// - Dividends of 23 or 24 bits, for which the reciprocal is not exact enough.
//
// So where one of them is possible, the dividend's width is hidden from it.
#include "passes/support/Trace.h"
#include "passes/workarounds/OpaqueCopy.h"
#include "passes/workarounds/Passes.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;

#define DEBUG_TYPE "warpstack-narrow-divisions"
STATISTIC(NumHidden, "Divisions that the back end might get wrong");

namespace warpstack {
namespace {

constexpr unsigned FloatBits = 24, ExactBits = 22;

bool isMisjudged(const Instruction &division) {
  const DataLayout &layout = division.getModule()->getDataLayout();
  const Value *dividend = division.getOperand(0);
  const Value *divisor = division.getOperand(1);
  unsigned typeBits = division.getType()->getScalarSizeInBits();
  // Except at -Oz, a word's division by a constant becomes a multiplication.
  if (typeBits <= 32 && isa<Constant>(divisor) &&
      !division.getFunction()->hasMinSize())
    return false;
  const APInt *constant = nullptr;
  if (match(divisor, m_APInt(constant)) && constant->isPowerOf2())
    return false;

  auto bitsOf = [&](const Value *operand) {
    return typeBits - ComputeNumSignBits(operand, layout);
  };
  auto mayBeNegative = [&](const Value *operand) {
    return !computeKnownBits(operand, layout).isNonNegative();
  };
  unsigned bits = std::max(bitsOf(dividend), bitsOf(divisor));
  if (bits > (typeBits > 32 ? 32 : FloatBits))
    return false;
  if (bits <= FloatBits && bitsOf(dividend) > ExactBits)
    return true;
  if (is_contained({Instruction::SDiv, Instruction::SRem},
                   division.getOpcode()))
    return bits + 1 < typeBits && mayBeNegative(dividend) &&
           mayBeNegative(divisor);
  // A narrower type is first extended with zeros.
  return typeBits > FloatBits &&
         (mayBeNegative(dividend) || mayBeNegative(divisor));
}

/// Instruction selection takes the same short cuts, and sees through all but
/// assembly.
Value *hideScalar(IRBuilderBase &builder, Value *value) {
  Type *type = value->getType();
  if (!type->isIntegerTy(32) && !type->isIntegerTy(64))
    return createOpaqueCopy(builder, value);
  CallInst *copy = builder.CreateCall(
      InlineAsm::get(FunctionType::get(type, type, /*isVarArg=*/false), "",
                     "=v,0", /*hasSideEffects=*/false),
      value);
  copy->setDoesNotAccessMemory();
  return copy;
}

Value *hide(IRBuilderBase &builder, Value *value) {
  auto *vector = dyn_cast<FixedVectorType>(value->getType());
  if (!vector)
    return hideScalar(builder, value);
  for (unsigned index = 0; index < vector->getNumElements(); ++index)
    value = builder.CreateInsertElement(
        value, hideScalar(builder, builder.CreateExtractElement(value, index)),
        index);
  return value;
}

} // namespace

void hideWidthsFromDivisions(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction : instructions(function)) {
      if (!instruction.isIntDivRem() || !isMisjudged(instruction))
        continue;
      WARPSTACK_TRACE(NumHidden, function.getName() << ":" << instruction);
      IRBuilder<> builder(&instruction);
      instruction.setOperand(0, hide(builder, instruction.getOperand(0)));
    }
}

} // namespace warpstack
