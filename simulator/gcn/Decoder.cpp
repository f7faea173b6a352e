// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcn/Decoder.h"

#include "core/Text.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <map>

namespace gpusim::gcn {
namespace {

/// Splits at commas and spaces, except inside brackets.
std::vector<std::string_view> splitWords(std::string_view text) {
  std::vector<std::string_view> words;
  size_t start = 0;
  int depth = 0;
  for (size_t i = 0; i <= text.size(); ++i) {
    char c = i < text.size() ? text[i] : ' ';
    depth += (c == '(' || c == '[') - (c == ')' || c == ']');
    if (depth != 0 || (c != ',' && c != ' '))
      continue;
    if (i != start)
      words.push_back(text.substr(start, i - start));
    start = i + 1;
  }
  return words;
}

bool unwrap(std::string_view &word, std::string_view open,
            std::string_view close = "") {
  if (!word.starts_with(open) || !word.ends_with(close))
    return false;
  word = word.substr(open.size(), word.size() - open.size() - close.size());
  return true;
}

std::optional<uint64_t> parseInteger(std::string_view word) {
  bool negative = unwrap(word, "-");
  int base = unwrap(word, "0x") ? 16 : 10;
  std::optional<uint64_t> value = parseUnsigned(word, base);
  return value && negative ? -*value : value;
}

bool parseRegister(std::string_view word, Operand &operand) {
  constexpr std::pair<std::string_view, Register> named[] = {
      {"vcc", Vcc}, {"exec", Exec},   {"flat_scratch", FlatScratch},
      {"m0", M0},   {"src_scc", Scc}, {"scc", Scc}};
  operand.kind = Operand::Scalar;
  for (auto [name, number] : named) {
    std::string_view rest = word;
    if (!unwrap(rest, name) ||
        (!rest.empty() && rest != "_lo" && rest != "_hi"))
      continue;
    operand.first = number + (rest == "_hi");
    operand.count = rest.empty() && number != M0 && number != Scc ? 2 : 1;
    return true;
  }

  unsigned base = 0;
  if (!unwrap(word, "s")) {
    operand.kind = Operand::Vector;
    base = word.starts_with('a') ? FirstAccumulator : FirstVector;
    if (!unwrap(word, "v") && !unwrap(word, "a"))
      return false;
  }
  unwrap(word, "[", "]");
  std::vector<std::string_view> range = split(word, ':');
  std::optional<uint64_t> low = parseUnsigned(range.front());
  std::optional<uint64_t> high = parseUnsigned(range.back());
  if (!low || !high)
    return false;
  operand.first = base + *low;
  operand.count = *high - *low + 1;
  return true;
}

std::optional<Operand> parseOperand(std::string_view word) {
  Operand operand;
  if (word == "off")
    return operand;
  bool isNumber = word.size() > 1 && word[1] >= '0' && word[1] <= '9';
  operand.negated =
      unwrap(word, "neg(", ")") || (!isNumber && unwrap(word, "-"));
  operand.absolute = unwrap(word, "|", "|");
  operand.signExtended = unwrap(word, "sext(", ")");
  if (parseRegister(word, operand))
    return operand;

  operand.kind = word.starts_with("0x") ? Operand::Literal : Operand::Integer;
  operand.count = 0;
  double real = 0;
  if (std::optional<uint64_t> integer = parseInteger(word)) {
    operand.bits = *integer;
  } else if (word == "src_shared_base" || word == "src_private_base") {
    operand.bits = word == "src_shared_base" ? groupAperture : privateAperture;
  } else if (std::from_chars(word.begin(), word.end(), real).ptr ==
             word.end()) {
    operand.kind = Operand::Real;
    operand.bits = std::bit_cast<uint64_t>(real);
  } else {
    return std::nullopt;
  }
  return operand;
}

Field parseField(std::string_view name) {
  if (name == "DWORD")
    return {};
  uint8_t width = name.starts_with("BYTE") ? 8 : 16;
  return {static_cast<uint8_t>((name.back() - '0') * width), width};
}

/// Packs a list such as `[0,1]`, first element lowest.
unsigned parseList(std::string_view list, unsigned bitsEach) {
  unwrap(list, "[", "]");
  unsigned packed = 0;
  unsigned position = 0;
  for (std::string_view item : split(list, ',')) {
    packed |= parseUnsigned(item).value_or(0) << position;
    position += bitsEach;
  }
  return packed;
}

/// The lane that a DPP control makes `lane` read.
std::optional<int> dppSource(std::string_view name, int n, int lane) {
  int row = lane & ~15;
  int column = lane & 15;
  const std::pair<std::string_view, int> sources[] = {
      {"quad_perm", (lane & ~3) | (n >> 2 * (lane & 3) & 3)},
      {"row_shl", column + n < 16 ? lane + n : -1},
      {"row_shr", column >= n ? lane - n : -1},
      {"row_ror", row | ((column - n) & 15)},
      {"wave_shl", lane < 63 ? lane + 1 : -1},
      {"wave_shr", lane - 1},
      {"wave_rol", (lane + 1) & 63},
      {"wave_ror", (lane - 1) & 63},
      {"row_mirror", lane ^ 15},
      {"row_half_mirror", lane ^ 7},
      {"row_bcast", n == 15 ? row - 1 : (lane & 32) - 1}};
  for (auto [control, source] : sources)
    if (control == name)
      return source;
  return std::nullopt;
}

bool applyDppModifier(Permutation &permutation, std::string_view name,
                      std::string_view value) {
  int n = name == "quad_perm" ? parseList(value, 2)
                              : parseInteger(value).value_or(0);
  for (int lane = 0; lane < int{waveSize}; ++lane) {
    if (name == "row_mask" || name == "bank_mask") {
      if (!(n >> (name == "row_mask" ? lane / 16 : lane / 4 % 4) & 1))
        permutation.enabled &= ~(LaneMask{1} << lane);
    } else if (name == "bound_ctrl") {
      permutation.readsZero = true;
    } else if (std::optional<int> source = dppSource(name, n, lane)) {
      permutation.source[lane] = static_cast<int8_t>(*source);
    } else {
      return false;
    }
  }
  return true;
}

/// Returns false if the modifier is not understood.
bool applyModifier(Instruction &instruction, std::string_view word) {
  std::string_view name = word.substr(0, word.find_first_of(":("));
  std::string_view value = word.substr(name.size());
  if (!unwrap(value, ":"))
    unwrap(value, "(", ")");
  auto number = static_cast<int64_t>(parseInteger(value).value_or(0));
  bool isPacked = instruction.text.starts_with("v_pk_");

  if (name == "offset" || name == "offset0" || name == "offset1")
    instruction.offsets[name == "offset1"] = number;
  else if (name == "vmcnt" || name == "lgkmcnt")
    instruction.outstanding[name == "lgkmcnt"] = number;
  else if (name == "clamp")
    instruction.clamps = true;
  else if (name == "mul" || name == "div")
    instruction.scale = name == "mul" ? static_cast<double>(number) : 0.5;
  else if (name == "dst_sel")
    instruction.operands.at(0).field = parseField(value);
  else if (name == "src0_sel" || name == "src1_sel")
    instruction.operands.at(instruction.destinations + (name[3] - '0')).field =
        parseField(value);
  else if (name == "dst_unused" && value != "UNUSED_SEXT")
    instruction.preservesUnused = value == "UNUSED_PRESERVE";
  else if (isPacked && (name == "op_sel" || name == "op_sel_hi"))
    instruction.takesUpper[name == "op_sel_hi"] = parseList(value, 1);
  else if (isPacked && (name == "neg_lo" || name == "neg_hi"))
    instruction.negates[name == "neg_hi"] = parseList(value, 1);
  else if (instruction.permutation)
    return applyDppModifier(*instruction.permutation, name, value);
  else
    return name == "glc" || name == "slc" || name == "offen" ||
           name == "expcnt";
  return true;
}

void rewrite(std::vector<Operand> &operands, const Operation &operation) {
  unsigned first = operation.destinations;
  if (operation.rewrite == Operation::Swapped)
    std::swap(operands.at(first), operands.at(first + 1));
  else if (operation.rewrite == Operation::Accumulates)
    operands.push_back(operands.at(0));
  else if (operation.rewrite == Operation::Updates)
    operands.insert(operands.begin(), operands.at(0));
}

} // namespace

const Decoder &Decoder::of(const std::string &processor) {
  // Never destroyed, since kernels may run while the process exits.
  static auto *decoders = new std::map<std::string, Decoder>;
  if (!decoders->contains(processor))
    decoders->emplace(processor, Decoder(processor));
  return decoders->at(processor);
}

Decoder::Decoder(const std::string &processor) : disassembler(processor) {
  for (auto add : {addScalarOperations, addIntegerOperations,
                   addFloatOperations, addMemoryOperations})
    add(operations);
}

Instruction Decoder::decode(std::span<uint8_t> bytes) const {
  Instruction instruction;
  Disassembler::Line line = disassembler.read(bytes);
  instruction.text = line.text;
  if (line.size == 0)
    return instruction;
  instruction.size = line.size;

  std::vector<std::string_view> words = splitWords(instruction.text);
  std::string_view mnemonic = words.front();
  if (mnemonic.ends_with("_dpp"))
    instruction.permutation = std::make_unique<Permutation>();
  for (const char *suffix : {"_e32", "_e64", "_sdwa", "_dpp"})
    unwrap(mnemonic, "", suffix);
  auto found = operations.find(std::string(mnemonic));
  for (std::string_view modifier : {"glc", "clamp"})
    if (auto form = operations.find(concat(mnemonic, " ", modifier));
        form != operations.end() && std::ranges::count(words, modifier) != 0)
      found = form;
  if (found == operations.end())
    return instruction;

  const Operation &operation = found->second;
  instruction.destinations = operation.destinations;
  instruction.variant = operation.variant;
  for (std::string_view word : std::span(words).subspan(1)) {
    if (std::optional<Operand> operand = parseOperand(word)) {
      instruction.operands.push_back(*operand);
      if (operand->kind == Operand::Vector)
        instruction.registerEnd = std::max<unsigned>(
            instruction.registerEnd, operand->first + operand->count);
    } else if (!applyModifier(instruction, word)) {
      return instruction;
    }
  }
  // Only an operation of its own can saturate integers.
  if (instruction.clamps && !found->first.ends_with("clamp") &&
      !mnemonic.ends_with("f32") && !mnemonic.ends_with("f64"))
    return instruction;
  // The permutation applies to the source that is written first.
  if (instruction.permutation)
    instruction.operands.at(operation.destinations).permuted = true;
  rewrite(instruction.operands, operation);
  instruction.execute = operation.execute;
  return instruction;
}

} // namespace gpusim::gcn
