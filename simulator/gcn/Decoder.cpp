// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcn/Decoder.h"

#include "core/Rounding.h"
#include "core/Text.h"
#include "gcn/Syntax.h"
#include "gcn/Wave.h"

#include <algorithm>
#include <map>

namespace gpusim::gcn {
namespace {

void refuseUnknown(Wave &wave, const Instruction &) {
  wave.refuse("unknown instruction");
}

std::span<Operand> operandsOf(Instruction &instruction) {
  return {instruction.operands.data(), instruction.operandCount};
}

std::span<Operand> sourcesOf(Instruction &instruction) {
  return operandsOf(instruction).subspan(instruction.destinations);
}

void rewrite(Instruction &instruction, const Operation &operation) {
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
  if (operand.format.bits == 16 || operand.format.isHalf) {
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
    if (takesUpper & 1 && (source.format.bits == 16 || source.format.isHalf))
      selectHalf(source, true);
    takesUpper >>= 1;
  }
  if (result != Operation::Whole && instruction.operands[0].field.width == 32) {
    selectHalf(instruction.operands[0],
               result == Operation::Upper || takesUpper & 1);
    instruction.unused = Instruction::Preserved;
  }
}

/// Gives the operands their meaning. Returns false if a modifier has none.
bool bind(Instruction &instruction, const Operation &operation,
          const Selections &selections) {
  // The permutation applies to the source that is written first.
  if (instruction.permutation)
    instruction.operands.at(operation.destinations).permuted = true;
  rewrite(instruction, operation);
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

} // namespace

void Instruction::summarize() {
  digest = 0;
  registers = {};
  for (const Operand &operand : operandsOf(*this)) {
    digest |= registerDigest(operand.first, operand.count);
    auto raise = [&](uint16_t &count, unsigned base) {
      count = std::max<unsigned>(count, operand.first + operand.count - base);
    };
    if (operand.first >= FirstAccumulator)
      raise(registers.accumulators, FirstAccumulator);
    else if (operand.first >= FirstVector)
      raise(registers.vectors, FirstVector);
    else if (operand.first < FlatScratch)
      raise(registers.scalars, 0);
    else if (operand.first == VccIsZero || operand.first == ExecIsZero)
      registers.derived = 1;
  }
}

const Decoder &Decoder::of(const char *processor) {
  // Never destroyed, since kernels may run while the process exits.
  static auto *decoders = new std::map<std::string, Decoder>;
  if (!decoders->contains(processor))
    decoders->emplace(processor, Decoder(processor));
  return decoders->at(processor);
}

Decoder::Decoder(const std::string &processor) : disassembler(processor) {
  for (auto add : {addScalarOperations, addControlOperations,
                   addIntegerOperations, addFloatOperations, addHalfOperations,
                   addLaneOperations, addMemoryOperations, addAtomicOperations})
    add(operations);
}

bool Decoder::interpret(Instruction &instruction) const {
  std::vector<std::string_view> words = splitWords(instruction.text);
  std::string_view mnemonic = words.front();
  if (mnemonic.ends_with("_dpp"))
    instruction.permutation = std::make_shared<Permutation>();
  for (const char *suffix : {"_e32", "_e64", "_sdwa", "_dpp"})
    unwrap(mnemonic, "", suffix);
  auto found = operations.find(std::string(mnemonic));
  for (std::string_view modifier : {"glc", "clamp"})
    if (std::ranges::count(words, modifier) != 0)
      if (auto form = operations.find(concat(mnemonic, " ", modifier));
          form != operations.end())
        found = form;
  if (found == operations.end())
    return false;

  const Operation &operation = found->second;
  instruction.destinations = operation.destinations;
  instruction.variant = operation.variant;
  Selections selections;
  for (std::string_view word : std::span(words).subspan(1)) {
    if (std::optional<Operand> operand = parseOperand(word))
      instruction.operands.at(instruction.operandCount++) = *operand;
    else if (!applyModifier(instruction, selections, word))
      return false;
  }
  // Only an operation of its own can saturate integers.
  if (instruction.clamps && !found->first.ends_with("clamp") &&
      std::ranges::none_of(operation.formats, &Format::isFloat))
    return false;
  return bind(instruction, operation, selections);
}

Instruction Decoder::decode(std::span<uint8_t> bytes) const {
  Disassembler::Line line = disassembler.read(bytes);
  Instruction instruction;
  instruction.text = std::move(line.text);
  instruction.size = std::max<size_t>(line.size, 4);
  if (line.size == 0 || !interpret(instruction))
    instruction.execute = refuseUnknown;
  return instruction;
}

} // namespace gpusim::gcn
