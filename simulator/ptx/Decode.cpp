// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "ptx/Decode.h"

#include "core/Text.h"
#include "ptx/Builder.h"
#include "ptx/ControlFlow.h"
#include "ptx/Operations.h"
#include "ptx/RowAllocation.h"
#include "ptx/Warp.h"

namespace gpusim::ptx {
namespace {

const OperationTable &operations() {
  static const OperationTable *table = [] {
    auto *all = new OperationTable;
    for (auto add : {addArithmeticOperations, addAtomicOperations,
                     addBitOperations, addComparisons, addControlOperations,
                     addConversions, addFloatOperations, addMemoryOperations,
                     addMoves, addSynchronization})
      add(*all);
    return all;
  }();
  return *table;
}

void refuse(Warp &warp, const Instruction &instruction, LaneMask lanes) {
  throw Fault(FaultKind::IllegalInstruction, firstLane(lanes),
              "unknown instruction: " +
                  warp.frame().code->refusals[instruction.immediate]);
}

class Decoder {
public:
  Decoder(const Function &function, Code &code)
      : function(function), code(code), builder(function, code),
        tokens(function.body) {}

  void run(uint64_t seed);

private:
  void declareSignature();
  Binding declareInRows(const Declaration &declaration);
  uint64_t allocateLocal(const Declaration &declaration);
  bool isAddressTaken(std::string_view name) const;
  void decodeItem();
  void decodeLabel();
  void decodeDeclarations();
  void decodeStatement();
  void resolve(const Builder::PendingBranch &branch);
  void makeRefusal(Instruction &instruction, const SyntaxError &error);

  const Function &function;
  Code &code;
  Builder builder;
  TokenStream tokens;
  /// The first free fixed row outside each open scope.
  std::vector<uint32_t> outerFixedRows;
  std::vector<std::vector<std::string_view>> labelLists;
  size_t staticsDeclared = 0;
};

void Decoder::run(uint64_t seed) {
  // The body's closing brace stands for code that has no text.
  const Token *brace = function.body.data() + function.body.size();
  builder.begin({}, brace);
  declareSignature();

  builder.scopes.open();
  while (!tokens.atEnd()) {
    TokenStream start = tokens;
    size_t first = code.instructions.size();
    try {
      decodeItem();
    } catch (const SyntaxError &error) {
      code.instructions.resize(first);
      std::erase_if(builder.branches, [&](const auto &branch) {
        return branch.instruction >= first;
      });
      // An instruction that was read keeps its guard.
      if (builder.firstToken() != start.position())
        builder.begin({}, start.position());
      makeRefusal(builder.emit(refuse, {}, {}), error);
      tokens = start;
      tokens.skipPast(";");
    }
  }
  builder.begin({}, brace);
  emitReturn(builder);

  for (const Builder::PendingBranch &branch : builder.branches)
    resolve(branch);
  rankInstructions(code, seed);
  allocateRows(code, builder.nextVirtualRow - Operand::firstVirtual);
}

void Decoder::makeRefusal(Instruction &instruction, const SyntaxError &error) {
  instruction.execute = refuse;
  instruction.flow = Instruction::Continues;
  instruction.immediate = static_cast<int64_t>(code.refusals.size());
  code.refusals.emplace_back(error.what());
}

Binding Decoder::declareInRows(const Declaration &declaration) {
  Binding binding{Binding::Parameter, 0, declaration.type,
                  declaration.vectorLength, declaration.size()};
  unsigned rows = Binding::rowsFor(binding.size);
  if (declaration.inRegister) {
    binding.kind = Binding::Register;
    rows = declaration.vectorLength;
  }
  binding.value = builder.allocateFixedRows(uint64_t{rows} *
                                            std::max(declaration.numbered, 1U));
  builder.scopes.declare(declaration.name, binding, declaration.numbered, rows);
  return binding;
}

uint64_t Decoder::allocateLocal(const Declaration &declaration) {
  if (declaration.alignment > LocalMemory::maxAlignment)
    throw SyntaxError("the alignment is too large");
  uint64_t offset = alignUp(code.localBytes, declaration.alignment);
  code.localBytes = offset + declaration.size();
  code.localAlignment = std::max(code.localAlignment, declaration.alignment);
  code.usesLocalMemory = true;
  return offset;
}

bool Decoder::isAddressTaken(std::string_view name) const {
  for (size_t i = 1; i < function.body.size(); ++i)
    if (function.body[i].text == name && function.body[i - 1].text == ",")
      return true;
  return false;
}

void Decoder::declareSignature() {
  builder.allocateFixedRows(0);
  if (function.isKernel) {
    std::vector<uint64_t> offsets = function.parameterOffsets();
    for (size_t i = 0; i < function.parameters.size(); ++i)
      builder.scopes.declare(function.parameters[i].name,
                             {Binding::KernelParameter, offsets[i]});
    return;
  }

  for (const Declaration &result : function.results)
    declareInRows(result);
  code.resultRows = builder.nextFixedRow - ResultRow;
  std::vector<std::pair<Declaration, Binding>> inMemory;
  for (const Declaration &parameter : function.parameters) {
    Binding binding = declareInRows(parameter);
    if (!parameter.inRegister && isAddressTaken(parameter.name))
      inMemory.emplace_back(parameter, binding);
  }
  code.parameterRows = builder.nextFixedRow - ResultRow - code.resultRows;

  builder.scopes.open();
  for (auto &[parameter, rows] : inMemory) {
    parameter.alignment = std::max<uint64_t>(parameter.alignment, 8);
    uint64_t offset = allocateLocal(parameter);
    code.localBytes = alignUp(code.localBytes, 8);
    builder.scopes.declare(parameter.name, {Binding::Local, offset});
    for (uint32_t row = 0; row < Binding::rowsFor(rows.size); ++row)
      emitLocalStore(builder, offset + 8 * row,
                     {static_cast<uint32_t>(rows.value + row)});
  }
}

void Decoder::decodeItem() {
  if (tokens.accept("{")) {
    builder.scopes.open();
    outerFixedRows.push_back(builder.nextFixedRow);
  } else if (!outerFixedRows.empty() && tokens.accept("}")) {
    builder.scopes.close();
    builder.nextFixedRow = outerFixedRows.back();
    outerFixedRows.pop_back();
  } else if (tokens.at(";") || tokens.at(".pragma")) {
    constexpr std::string_view mask = "\"used_bytes_mask ";
    if (std::string text(tokens.peek(1).text); text.starts_with(mask))
      builder.usedBytes = std::strtoul(&text[mask.size()], nullptr, 0);
    tokens.skipPast(";");
  } else if (tokens.peek().kind == Token::Directive) {
    decodeDeclarations();
  } else if (tokens.peek(1).text == ":") {
    decodeLabel();
  } else {
    decodeStatement();
    builder.usedBytes = UINT32_MAX;
  }
}

void Decoder::decodeLabel() {
  std::string_view name = tokens.expectWord();
  tokens.expect(":");
  Binding binding{Binding::Label, code.instructions.size()};
  if (tokens.accept(".callprototype") || tokens.accept(".calltargets")) {
    binding.kind = Binding::Prototype;
    tokens.skipPast(";");
  } else if (tokens.accept(".branchtargets")) {
    binding = {Binding::LabelList, labelLists.size()};
    labelLists.emplace_back();
    do
      labelLists.back().push_back(tokens.expectWord());
    while (tokens.accept(","));
    tokens.expect(";");
  }
  builder.scopes.declare(name, binding);
}

void Decoder::decodeDeclarations() {
  std::string_view directive = tokens.next().text;
  if (directive == ".shared" || directive == ".global" ||
      directive == ".const") {
    // The unit has parsed these already.
    tokens.skipPast(";");
    while (staticsDeclared < function.statics.size()) {
      const Variable *variable = function.statics[staticsDeclared];
      if (variable->name.data() > tokens.position()->text.data())
        break;
      ++staticsDeclared;
      builder.scopes.declare(variable->name,
                             {.kind = Binding::Global, .symbol = variable});
    }
    return;
  }
  if (directive != ".reg" && directive != ".param" && directive != ".local")
    throw SyntaxError(concat("no directive '", directive, "' in a function"));

  Declaration common = parseDeclarationType(tokens);
  do {
    Declaration declaration = parseDeclarator(tokens, common);
    if (directive == ".param") {
      declareInRows(declaration);
    } else if (directive == ".local") {
      builder.scopes.declare(declaration.name,
                             {Binding::Local, allocateLocal(declaration)});
    } else {
      unsigned rows = declaration.vectorLength;
      uint32_t first = builder.allocateVirtualRows(
          uint64_t{rows} * std::max(declaration.numbered, 1U));
      builder.scopes.declare(declaration.name,
                             {Binding::Register, first, declaration.type, rows},
                             declaration.numbered, rows);
    }
  } while (tokens.accept(","));
  tokens.expect(";");
}

void Decoder::decodeStatement() {
  const Token *firstToken = tokens.position();
  size_t first = code.instructions.size();
  builder.begin(Statement(tokens), firstToken);
  auto found = operations().find(builder.opcode);
  if (found == operations().end())
    throw SyntaxError(concat("no operation '", builder.opcode, "'"));
  found->second(builder);
  builder.checkAllUsed();
  code.instructions.at(first).counted = true;
}

void Decoder::resolve(const Builder::PendingBranch &branch) {
  auto find = [&](std::string_view name, Binding::Kind kind) {
    std::optional<Binding> binding = builder.scopes.find(name, branch.scope);
    if (!binding || binding->kind != kind)
      throw SyntaxError(concat("'", name, "' is not a label"));
    return binding->value;
  };
  auto distanceTo = [&](std::string_view label) {
    return static_cast<int64_t>(find(label, Binding::Label) -
                                branch.instruction);
  };
  Instruction &instruction = code.instructions[branch.instruction];
  try {
    if (instruction.flow == Instruction::Branches) {
      instruction.immediate = distanceTo(branch.label);
      return;
    }
    instruction.immediate = static_cast<int64_t>(code.branchTables.size());
    std::vector<int64_t> &table = code.branchTables.emplace_back();
    for (std::string_view label :
         labelLists[find(branch.label, Binding::LabelList)])
      table.push_back(distanceTo(label));
  } catch (const SyntaxError &error) {
    makeRefusal(instruction, error);
  }
}

} // namespace

const Code &decode(const Function &function, uint64_t seed) {
  if (function.code)
    return *function.code;
  auto code = std::make_unique<Code>();
  try {
    Decoder(function, *code).run(seed);
  } catch (const SyntaxError &error) {
    throw Fault(
        FaultKind::IllegalInstruction, 0,
        concat("invalid signature of ", function.name, ": ", error.what()));
  }
  function.code = std::move(code);
  return *function.code;
}

} // namespace gpusim::ptx
