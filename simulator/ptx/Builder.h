// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "ptx/Scopes.h"
#include "ptx/Statement.h"

namespace gpusim::ptx {

/// Turns the operands of the current statement into rows, and appends
/// instructions under its guard. Methods throw SyntaxError.
class Builder : public Statement {
public:
  using Operands = std::vector<Operand>;

  Builder(const Function &function, Code &code)
      : function(function), code(code), scopes(*function.unit) {}

  /// Makes `statement` the current one.
  void begin(Statement statement, const Token *firstToken);
  const Token *firstToken() const { return prototype.source; }

  Operand source(const Argument &argument, Type type);
  Operand source(size_t index, Type type) {
    return source(argument(index), type);
  }
  Operand destination(const Argument &argument, Type type);
  Operand destination(size_t index, Type type) {
    return destination(argument(index), type);
  }
  /// Splits `{a, b}`, or a vector register, into `length` arguments.
  Operands vector(size_t index, unsigned length, Type type, bool isDestination);
  /// Splits `a|p`. Without a `p`, the second operand is a temporary.
  std::pair<Operand, Operand> destinationPair(size_t index, Type type);

  struct Address {
    Operand base;
    int64_t offset;
    Space space;
  };
  Address address(size_t index, Space space);

  Operand constant(uint64_t value);
  Operand temporary() { return {allocateVirtualRows(1)}; }
  std::optional<Binding> find(std::string_view name) const {
    return scopes.find(name, scopes.current());
  }

  Instruction &emit(Handler handler, const Operands &destinations,
                    const Operands &sources);
  /// Emits an instruction whose result goes to a new temporary.
  Operand compute(Handler handler, const Operands &sources);
  /// Emits the statement as one instruction, whose operands have these types.
  Instruction &emitPlain(Handler handler, Type result,
                         std::initializer_list<Type> sources);
  void emitCopy(Operand target, Operand value);
  /// Writes the statement's first operand, if possible by redirecting the
  /// instruction that has just computed `value`.
  void finish(Type type, Operand value);
  /// Emits a branch to a label, or through a list of labels.
  void emitBranch(Handler handler, Instruction::Flow flow,
                  std::string_view label, const Operands &sources);

  uint32_t allocateVirtualRows(uint64_t count);
  /// Rows that keep their number, and are free again when the scope closes.
  uint32_t allocateFixedRows(uint64_t count);

  struct PendingBranch {
    size_t instruction;
    std::string_view label;
    Scopes::Id scope;
  };

  /// What the current statement may have beyond constants and registers of its
  /// own types. Its decoder says so before it reads the operands.
  struct {
    bool widerRegisters = false;
    bool specialRegisters = false;
    bool addresses = false;
  } accepts;

  const Function &function;
  Code &code;
  Scopes scopes;
  std::vector<PendingBranch> branches;
  uint32_t nextFixedRow = ResultRow;
  /// A bit for each byte of this statement's load, as a pragma before it gives.
  uint32_t usedBytes = UINT32_MAX;
  uint32_t nextVirtualRow = Operand::firstVirtual;

private:
  std::optional<Operand> findRegister(std::string_view name, Type type) const;
  void checkElementsAgree(const Argument &vector) const;
  Operand addressOf(const Binding &binding, int64_t offset);

  /// What the instructions of the current statement have in common.
  Instruction prototype;
  uint32_t firstTemporary = 0;
  std::unordered_map<uint64_t, uint32_t> constantIndices;
};

} // namespace gpusim::ptx
