// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcn/Decoder.h"

#include "core/Text.h"
#include "gcn/Binding.h"
#include "gcn/Wave.h"

#include <algorithm>
#include <map>

namespace gpusim::gcn {
namespace {

constexpr std::string_view dualSeparator = " :: ";

void refuseUnknown(Wave &wave, const Instruction &) {
  wave.refuse("unknown instruction");
}

const OperationTable &operationsOf(const Processor &processor) {
  // Never destroyed, since kernels may run while the process exits.
  static auto *tables = new std::array<OperationTable, 2>;
  OperationTable &table = (*tables)[processor.isRdna()];
  if (!table.empty())
    return table;
  for (auto add : {addScalarOperations, addControlOperations,
                   addIntegerOperations, addFloatOperations, addHalfOperations,
                   addLaneOperations, addMemoryOperations, addAtomicOperations})
    add(table);
  if (processor.isRdna())
    adaptToRdna(table);
  return table;
}

const char *featuresOf(const Processor &processor, unsigned lanes) {
  if (!processor.isRdna())
    return "";
  return lanes == 32 ? "+wavefrontsize32,-real-true16"
                     : "+wavefrontsize64,-real-true16";
}

} // namespace

const Decoder &Decoder::of(const Processor &processor, unsigned lanes) {
  static auto *decoders = new std::map<std::pair<Family, unsigned>, Decoder>;
  std::pair key{processor.family, lanes};
  if (!decoders->contains(key))
    decoders->emplace(key, Decoder(processor, lanes));
  return decoders->at(key);
}

Decoder::Decoder(const Processor &processor, unsigned lanes)
    : family(processor.family),
      disassembler(processor.name, featuresOf(processor, lanes)),
      operations(operationsOf(processor)) {}

Disassembler::Line Decoder::read(std::span<const uint32_t> words) const {
  std::vector<uint32_t> copy(words.begin(), words.end());
  bool isWidened = family == Family::Rdna3 && widenMove(copy[0]);
  Disassembler::Line line = disassembler.read(copy);
  if (isWidened && line.size != 0)
    line.text.replace(line.text.find("b32"), 3, "b16");
  return line;
}

const OperationTable::value_type *Decoder::find(std::string_view text) const {
  std::vector<std::string_view> words = splitWords(text);
  std::string_view mnemonic = words.front();
  for (const char *suffix : {"_dpp", "_e32", "_e64", "_sdwa"})
    unwrap(mnemonic, "", suffix);
  auto found = operations.find(std::string(mnemonic));
  for (std::string_view modifier : {"glc", "sc0", "clamp"})
    if (std::ranges::count(words, modifier) != 0)
      if (auto form = operations.find(concat(mnemonic, " ", modifier));
          form != operations.end())
        found = form;
  return found == operations.end() ? nullptr : &*found;
}

/// Those of the instruction's operands that take half of a register.
OperandSet Decoder::narrowOperands(std::span<const uint32_t> words) const {
  // With every such bit clear, any instruction still has its opcode.
  std::vector<uint32_t> probe(words.begin(), words.end());
  if (takeUpperHalves(probe, ~0U) == 0)
    return 0;
  const auto *found = find(read(probe).text);
  if (!found || found->second.rewrite == Operation::Packed)
    return 0;
  OperandSet narrow = 0;
  for (unsigned i = 0; i < maxOperands; ++i)
    narrow |= found->second.formats[i].isNarrow() << i;
  return narrow;
}

bool Decoder::interpret(Instruction &instruction,
                        OperandSet upperHalves) const {
  const auto *found = find(instruction.text);
  if (!found)
    return false;
  const Operation &operation = found->second;
  instruction.destinations = operation.destinations;
  instruction.variant = operation.variant;
  std::vector<std::string_view> words = splitWords(instruction.text);
  // Not every mnemonic says that it has DPP.
  if (std::ranges::any_of(words, [](std::string_view word) {
        return word.starts_with("row_mask:") || word.starts_with("dpp8:");
      }))
    instruction.permutation = std::make_shared<Permutation>();
  if (operation.targetsExec)
    words.insert(words.begin() + 1, "exec");
  if (operation.isHint)
    words.resize(1);

  Selections selections;
  for (std::string_view word : std::span(words).subspan(1)) {
    if (std::optional<Operand> operand = parseOperand(word))
      instruction.operands.at(instruction.operandCount++) = *operand;
    else if (!applyModifier(instruction, selections, word))
      return false;
  }
  for (unsigned i = 0; i < instruction.operandCount; ++i)
    if (upperHalves >> i & 1)
      instruction.operands[i].field = {16, 16};
  if (upperHalves & 1)
    instruction.unused = Instruction::Preserved;
  // Only an operation of its own can saturate integers.
  if (instruction.clamps && !found->first.ends_with("clamp") &&
      std::ranges::none_of(operation.formats, &Format::isFloat))
    return false;
  return bind(instruction, operation, selections);
}

bool Decoder::interpretDual(Instruction &instruction, size_t separator) const {
  std::array<Instruction, 2> parts;
  parts[0].text = instruction.text.substr(0, separator);
  parts[1].text = instruction.text.substr(separator + dualSeparator.size());
  if (!interpret(parts[0], 0) || !interpret(parts[1], 0))
    return false;
  instruction.operands = parts[0].operands;
  instruction.operandCount = parts[0].operandCount;
  instruction.parts = std::make_shared<decltype(parts)>(std::move(parts));
  instruction.execute = computeParts;
  instruction.summarize();
  return true;
}

Instruction Decoder::decode(std::span<uint32_t> words) const {
  OperandSet upperHalves = family == Family::Rdna3
                               ? takeUpperHalves(words, narrowOperands(words))
                               : 0;
  Disassembler::Line line = read(words);
  Instruction instruction;
  instruction.text = std::move(line.text);
  instruction.size = std::max<size_t>(line.size, 4);
  size_t separator = instruction.text.find(dualSeparator);
  if (line.size == 0 ||
      !(separator == std::string::npos ? interpret(instruction, upperHalves)
                                       : interpretDual(instruction, separator)))
    instruction.execute = refuseUnknown;
  return instruction;
}

} // namespace gpusim::gcn
