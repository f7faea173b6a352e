// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "ptx/Builder.h"

#include "core/Text.h"
#include "ptx/Lanewise.h"
#include "ptx/OperandTypes.h"
#include "ptx/Operations.h"

namespace gpusim::ptx {
namespace {

constexpr uint64_t maxRows = 1 << 22;

[[noreturn]] void failToFind(std::string_view name) {
  throw SyntaxError(concat("'", name, "' is not a declared operand"));
}

[[noreturn]] void failForType(std::string_view name) {
  throw SyntaxError(concat("'", name, "' has the wrong type"));
}

} // namespace

void Builder::begin(Statement statement, const Token *firstToken) {
  static_cast<Statement &>(*this) = std::move(statement);
  accepts = {};
  prototype = {};
  prototype.source = firstToken;
  firstTemporary = nextVirtualRow;
  if (!guard)
    return;
  std::optional<Operand> predicate = findRegister(guard->name, pred);
  if (!predicate)
    failToFind(guard->name);
  prototype.predicate = *predicate;
  prototype.guard = guard->negated ? Instruction::IfFalse : Instruction::IfTrue;
}

uint32_t Builder::allocateVirtualRows(uint64_t count) {
  if (nextVirtualRow - Operand::firstVirtual + count > maxRows)
    throw SyntaxError("too many registers");
  return std::exchange(nextVirtualRow, nextVirtualRow + count);
}

uint32_t Builder::allocateFixedRows(uint64_t count) {
  if (nextFixedRow + count > maxRows)
    throw SyntaxError("too many parameters");
  code.rows = std::max<uint32_t>(code.rows, nextFixedRow + count);
  return std::exchange(nextFixedRow, nextFixedRow + count);
}

Operand Builder::constant(uint64_t value) {
  auto [entry, isNew] = constantIndices.emplace(value, code.constants.size());
  if (isNew) {
    code.constants.emplace_back().setAll(value);
    code.constants.back().read(code.constantRows);
  }
  return {entry->second, true};
}

std::optional<Operand> Builder::findRegister(std::string_view name,
                                             Type type) const {
  size_t dot = name.find('.');
  std::optional<Binding> binding = find(name.substr(0, dot));
  if (!binding || binding->kind != Binding::Register)
    return std::nullopt;
  size_t element = 0;
  if (dot != std::string_view::npos) {
    element = std::string_view("xyzwrgba").find(name.substr(dot + 1));
    requireForm(name.size() == dot + 2 && element != std::string_view::npos);
    element %= 4;
  }
  if (element >= binding->vectorLength ||
      !registerFits(binding->type, type, accepts.widerRegisters))
    failForType(name);
  return Operand{static_cast<uint32_t>(binding->value + element)};
}

void Builder::checkElementsAgree(const Argument &vector) const {
  std::vector<Type> earlier;
  for (const Argument &item : vector.items) {
    std::optional<Binding> binding = find(item.name);
    if (!binding || binding->kind != Binding::Register)
      continue;
    for (Type type : earlier)
      if (!registerFits(binding->type, type))
        failForType(item.name);
    earlier.push_back(binding->type);
  }
}

Operand Builder::addressOf(const Binding &binding, int64_t offset) {
  switch (binding.kind) {
  case Binding::Register:
    return compute(addHandler,
                   {{static_cast<uint32_t>(binding.value)}, constant(offset)});
  case Binding::Local:
    return compute(addHandler,
                   {{LocalBaseRow}, constant(binding.value + offset)});
  case Binding::KernelParameter:
    return constant(binding.value + offset);
  case Binding::Global:
    return constant(binding.symbol->address + offset);
  default:
    throw SyntaxError("the operand has no address");
  }
}

Operand Builder::source(const Argument &argument, Type type) {
  if (argument.kind == Argument::Constant) {
    if (!literalFits(argument.literal.kind, type))
      throw SyntaxError("a constant has the wrong type");
    return constant(argument.literal.as(type));
  }
  requireForm(argument.kind == Argument::Name);
  std::optional<Operand> value = findRegister(argument.name, type);
  if (value && argument.negated)
    return compute(notHandler, {*value});
  if (value && argument.offset == 0)
    return *value;
  if (std::optional<Binding> binding = find(argument.name)) {
    if (!value && !(accepts.addresses && type.isInteger()))
      failForType(argument.name);
    return addressOf(*binding, argument.offset);
  }
  if (std::optional<Operand> special =
          readSpecialRegister(*this, argument.name, type))
    return *special;
  failToFind(argument.name);
}

Operand Builder::destination(const Argument &argument, Type type) {
  requireForm(argument.kind == Argument::Name && !argument.negated &&
              argument.offset == 0);
  if (argument.name == "_")
    return temporary();
  std::optional<Operand> target = findRegister(argument.name, type);
  if (!target)
    failToFind(argument.name);
  return *target;
}

Builder::Operands Builder::vector(size_t index, unsigned length, Type type,
                                  bool isDestination) {
  auto convert = [&](const Argument &item) {
    return isDestination ? destination(item, type) : source(item, type);
  };
  const Argument &whole = argument(index);
  Operands operands;
  if (whole.kind == Argument::Vector) {
    checkElementsAgree(whole);
    accepts.specialRegisters = true;
    for (const Argument &item : whole.items)
      operands.push_back(convert(item));
  } else if (length == 1) {
    operands.push_back(convert(whole));
  } else if (std::optional<Binding> binding = find(whole.name)) {
    Operand first = convert(whole);
    for (uint32_t i = 0; i < binding->vectorLength; ++i)
      operands.push_back({first.index + i});
  }
  requireForm(operands.size() == length);
  return operands;
}

std::pair<Operand, Operand> Builder::destinationPair(size_t index, Type type) {
  const Argument &whole = argument(index);
  if (whole.kind != Argument::Pair)
    return {destination(whole, type), temporary()};
  return {destination(whole.items[0], type), destination(whole.items[1], pred)};
}

Builder::Address Builder::address(size_t index, Space space) {
  const Argument &place = argument(index);
  requireForm(place.kind == Argument::Address);
  if (place.name.empty())
    return {constant(0), place.offset, space};
  std::optional<Binding> binding = find(place.name);
  if (!binding)
    failToFind(place.name);

  // Outside kernels, a parameter whose address is taken is in local memory.
  if (space == Space::Param && !function.isKernel)
    space = Space::Local;
  if (binding->kind == Binding::Register) {
    if (!binding->type.isInteger())
      failForType(place.name);
    Operand base{static_cast<uint32_t>(binding->value)};
    if (binding->type.bits == 64)
      return {base, place.offset, space};
    Handler narrowSum = lanewise([](uint32_t a, uint32_t b) { return a + b; });
    return {compute(narrowSum, {base, constant(place.offset)}), 0, space};
  }

  Space home = binding->kind == Binding::Local ? Space::Local : Space::Param;
  if (binding->kind == Binding::Global) {
    requireForm(!binding->symbol->isFunction);
    home = static_cast<const Variable *>(binding->symbol)->space;
  }
  if (space != Space::Generic && space != home)
    throw SyntaxError(concat("'", place.name, "' is in another state space"));
  if (binding->kind == Binding::Local)
    return {{LocalBaseRow},
            static_cast<int64_t>(binding->value) + place.offset,
            home};
  return {addressOf(*binding, 0), place.offset, home};
}

Instruction &Builder::emit(Handler handler, const Operands &destinations,
                           const Operands &sources) {
  requireForm(handler != nullptr);
  Instruction &instruction = code.instructions.emplace_back(prototype);
  instruction.execute = handler;
  for (Operand operand : destinations)
    instruction.operands.at(instruction.operandCount++) = operand;
  instruction.destinationCount = instruction.operandCount;
  for (Operand operand : sources)
    instruction.operands.at(instruction.operandCount++) = operand;
  return instruction;
}

Operand Builder::compute(Handler handler, const Operands &sources) {
  Operand result = temporary();
  emit(handler, {result}, sources);
  return result;
}

Instruction &Builder::emitPlain(Handler handler, Type result,
                                std::initializer_list<Type> sources) {
  Operands operands;
  for (Type type : sources)
    operands.push_back(source(operands.size() + 1, type));
  return emit(handler, {destination(0, result)}, operands);
}

void Builder::emitCopy(Operand target, Operand value) {
  if (value.isVirtual() && value.index >= firstTemporary) {
    Instruction &last = code.instructions.back();
    if (last.destinationCount == 1 && last.operands[0].index == value.index) {
      last.operands[0] = target;
      return;
    }
  }
  emit(copyHandler, {target}, {value});
}

void Builder::finish(Type type, Operand value) {
  emitCopy(destination(0, type), value);
}

void Builder::emitBranch(Handler handler, Instruction::Flow flow,
                         std::string_view label, const Operands &sources) {
  branches.push_back({code.instructions.size(), label, scopes.current()});
  emit(handler, {}, sources).flow = flow;
}

} // namespace gpusim::ptx
