// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A function, decoded for execution.
//
// Every value is a row of 64 bits for each lane. The bits above a value's type
// mean nothing, so each instruction narrows what it reads. A complex PTX
// instruction becomes several simple ones.
#pragma once

#include "core/StoreBuffer.h"
#include "ptx/Type.h"
#include "ptx/Value.h"

#include <string>
#include <vector>

namespace gpusim::ptx {

/// A row of the running frame, or of the function's constants.
struct Operand {
  /// Rows from here up are numbered provisionally, until they are allocated.
  static constexpr uint32_t firstVirtual = 1 << 24;

  uint32_t index : 31 = 0;
  uint32_t isConstant : 1 = 0;

  bool isVirtual() const { return !isConstant && index >= firstVirtual; }
};

/// The rows at the start of every frame. Results follow, then parameters.
enum FixedRow : uint32_t { LocalBaseRow, CallerStackRow, CarryRow, ResultRow };

class Warp;
struct Function;
struct Instruction;
struct Token;

/// Executes an instruction for some lanes, of which there is at least one.
using Handler = void (*)(Warp &, const Instruction &, LaneMask);

struct Instruction {
  enum Guard : uint8_t { Always, IfTrue, IfFalse };
  /// Where control goes for the lanes that execute the instruction.
  enum Flow : uint8_t { Continues, Branches, BranchesByTable, Leaves };

  Handler execute = nullptr;
  /// Destinations, then sources.
  std::array<Operand, 6> operands;
  Operand predicate;
  /// Diverged lanes run lowest rank first, which makes them meet again.
  uint32_t rank = 0;
  /// An address offset, a branch distance, or an index into a table of `Code`.
  int64_t immediate = 0;

  Guard guard = Always;
  /// False for all but one of the parts of a PTX instruction.
  bool counted = false;
  bool startsBlock = false;
  Flow flow = Continues;
  uint8_t destinationCount = 0;
  uint8_t operandCount = 0;
  Space space = Space::Generic;
  /// A memory access that is volatile or atomic.
  bool strong = false;

  /// The operation proper, for handlers that wrap one.
  Handler inner = nullptr;
  /// The first token of the PTX statement.
  const Token *source = nullptr;
};

struct CallSite {
  /// Null if the call is indirect.
  const Function *callee = nullptr;
  std::vector<uint32_t> argumentRows;
  std::vector<uint32_t> resultRows;
};

struct Code {
  std::vector<Instruction> instructions;
  /// Already spread, so that reading them changes nothing.
  std::vector<Value> constants;
  RowPool constantRows;
  std::vector<CallSite> calls;
  /// Distances from the branch that uses each table.
  std::vector<std::vector<int64_t>> branchTables;
  /// Why each refused instruction could not be decoded.
  std::vector<std::string> refusals;

  uint32_t rows = 0;
  uint32_t resultRows = 0;
  uint32_t parameterRows = 0;
  uint64_t localBytes = 0;
  uint64_t localAlignment = 1;
  bool usesLocalMemory = false;
};

} // namespace gpusim::ptx
