// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcn/Binding.h"

#include "core/Rounding.h"

#include <algorithm>
#include <span>
#include <utility>

namespace gpusim::gcn {
namespace {

std::span<Operand> operandsOf(Instruction &instruction) {
  return {instruction.operands.data(), instruction.operandCount};
}

std::span<Operand> sourcesOf(Instruction &instruction) {
  return operandsOf(instruction).subspan(instruction.destinations);
}

void rewrite(Instruction &instruction, const Operation &operation,
             Selections &selections) {
  auto &operands = instruction.operands;
  unsigned first = operation.destinations;
  if (operation.rewrite == Operation::Swapped) {
    std::swap(operands.at(first), operands.at(first + 1));
  } else if (operation.rewrite == Operation::Accumulates) {
    operands.at(instruction.operandCount++) = operands[0];
  } else if (operation.rewrite == Operation::Updates) {
    std::shift_right(operands.begin(), operands.end(), 1);
    ++instruction.operandCount;
  } else if (operation.rewrite == Operation::TakesVariant) {
    Operand &last = operands.at(instruction.operandCount++);
    last.kind = Operand::Integer;
    last.bits = operation.variant;
  } else if (operation.rewrite == Operation::TakesVcc) {
    operands.at(instruction.operandCount++) = *parseOperand("vcc_lo");
  } else if (operation.rewrite == Operation::TakesSelection) {
    instruction.variant = selections.takesUpper[0].value_or(0);
  } else if (operation.rewrite == Operation::TakesSigns) {
    Operand &last = operands.at(instruction.operandCount++);
    last.kind = Operand::Integer;
    last.bits = std::exchange(selections.negates[0], 0);
  }
}

/// A constant's bits depend on how it is read.
uint64_t bitsOf(const Operand &operand) {
  Format format = operand.format;
  if (operand.kind == Operand::Real) {
    auto value = std::bit_cast<double>(operand.bits);
    if (format.isHalf || (format.isFloat && format.bits == 16))
      return halfFormat.encode(value, Rounding::NearestEven);
    if (format.bits != 64)
      return std::bit_cast<uint32_t>(static_cast<float>(value));
  }
  if (operand.kind == Operand::Literal && format.bits == 64 && !format.isHalf) {
    if (format.isFloat)
      return operand.bits >> 32 ? operand.bits : operand.bits << 32;
    if (format.isSigned)
      return static_cast<int32_t>(operand.bits);
  }
  return operand.bits;
}

/// Narrows an operand to the lower or upper of its two values.
void selectHalf(Operand &operand, bool upper) {
  if (operand.format.isNarrow()) {
    operand.field = {static_cast<uint8_t>(16 * upper), 16};
  } else if (operand.count == 0) {
    operand.bits >>= 32 * upper;
  } else {
    operand.first += upper;
    operand.count = 1;
  }
}

void notePlainOperands(Instruction &instruction) {
  for (Operand &operand : operandsOf(instruction))
    operand.isPlain = !operand.negated && !operand.absolute &&
                      !operand.permuted && operand.field.width == 32 &&
                      !operand.format.isHalf && operand.format.bits != 1;
  Operand &target = instruction.operands[0];
  if (target.format.isFloat && (instruction.clamps || instruction.scale != 1))
    target.isPlain = false;
}

void splitIntoParts(Instruction &instruction, const Selections &selections,
                    bool gathers) {
  std::array parts{instruction, instruction};
  for (unsigned half = 0; half < 2; ++half) {
    Instruction &part = parts[half];
    unsigned takesUpper = selections.takesUpper[half].value_or(half ? ~0U : 0);
    if (gathers) {
      part.operands[1] = part.operands[1 + half];
      part.operandCount = 2;
      takesUpper = selections.takesUpper[0].value_or(0) >> half;
    }
    selectHalf(part.operands[0], half);
    part.unused = Instruction::Preserved;
    unsigned bit = 1;
    for (Operand &source : sourcesOf(part)) {
      selectHalf(source, takesUpper & bit);
      source.negated = selections.negates[half] & bit;
      bit <<= 1;
    }
    notePlainOperands(part);
  }
  instruction.parts = std::make_shared<decltype(parts)>(std::move(parts));
  instruction.execute = computeParts;
}

void selectHalves(Instruction &instruction, unsigned takesUpper,
                  Operation::Half result) {
  for (Operand &source : sourcesOf(instruction)) {
    if (takesUpper & 1 && source.format.isNarrow())
      selectHalf(source, true);
    takesUpper >>= 1;
  }
  if (result != Operation::Whole && instruction.operands[0].field.width == 32) {
    selectHalf(instruction.operands[0],
               result == Operation::Upper || takesUpper & 1);
    instruction.unused = Instruction::Preserved;
  }
}

} // namespace

bool bind(Instruction &instruction, const Operation &operation,
          Selections selections) {
  // The permutation applies to the source that is written first.
  if (instruction.permutation)
    instruction.operands.at(operation.destinations).permuted = true;
  rewrite(instruction, operation, selections);
  for (Operand &target :
       operandsOf(instruction)
           .first(std::min(instruction.destinations, instruction.operandCount)))
    if (target.first == Zero)
      target.first = Discarded;
  bool mixes = operation.rewrite == Operation::Mixes;
  unsigned halves = mixes ? selections.takesUpper[1].value_or(0) << 1 : 0;
  for (unsigned i = 0; i < instruction.operandCount; ++i) {
    Operand &operand = instruction.operands[i];
    operand.format = operation.formats[i];
    operand.format.isHalf |= halves >> i & 1;
    operand.bits = bitsOf(operand);
  }
  instruction.execute = operation.execute;
  instruction.function = operation.function;
  instruction.isDeferred = operation.isDeferred;
  instruction.summarize();

  bool gathers = operation.rewrite == Operation::Gathers;
  if (gathers || operation.rewrite == Operation::Packed) {
    splitIntoParts(instruction, selections, gathers);
    return true;
  }
  if (operation.function.onSome)
    selectHalves(instruction, selections.takesUpper[0].value_or(0),
                 operation.half);
  notePlainOperands(instruction);
  return (mixes || !selections.takesUpper[1]) && selections.negates[0] == 0 &&
         selections.negates[1] == 0;
}

void Instruction::summarize() {
  digest = 0;
  registers = {};
  auto note = [&](const Operand &operand) {
    digest |= registerDigest(operand.first, operand.count);
    auto raise = [&](uint16_t &count, unsigned base) {
      count = std::max<unsigned>(count, operand.first + operand.count - base);
    };
    if (operand.first >= FirstAccumulator)
      raise(registers.accumulators, FirstAccumulator);
    else if (operand.first >= FirstVector)
      raise(registers.vectors, FirstVector);
    else if (operand.first < Vcc)
      raise(registers.scalars, 0);
    else if (operand.first == VccIsZero || operand.first == ExecIsZero)
      registers.derived = 1;
  };
  std::ranges::for_each(operandsOf(*this), note);
  if (parts)
    std::ranges::for_each(operandsOf(parts->back()), note);
}

} // namespace gpusim::gcn
