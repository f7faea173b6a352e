// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Branches, calls, and the ways in which a thread stops or pauses.
#include "core/Text.h"
#include "ptx/Grid.h"
#include "ptx/Lanewise.h"
#include "ptx/OperandTypes.h"
#include "ptx/Operations.h"

namespace gpusim::ptx {
namespace {

void branch(Warp &warp, const Instruction &instruction, LaneMask lanes) {
  warp.jump(lanes, &instruction + instruction.immediate);
}

void decodeBranch(Builder &builder) {
  builder.take("uni");
  builder.emitBranch(branch, Instruction::Branches, builder.argument(0).name,
                     {});
}

void branchByTable(Warp &warp, const Instruction &instruction, LaneMask lanes) {
  const auto &table = warp.frame().code->branchTables[instruction.immediate];
  forEachValue<uint32_t>(
      warp, instruction, 0, lanes, [&](uint32_t index, LaneMask group) {
        if (index >= table.size())
          throw Fault(FaultKind::InvalidCall, firstLane(group),
                      concat("branch index ", index, " is out of range"));
        warp.jump(group, &instruction + table[index]);
      });
}

void decodeBranchByTable(Builder &builder) {
  requireForm(builder.take("idx"));
  builder.take("uni");
  builder.emitBranch(branchByTable, Instruction::BranchesByTable,
                     builder.argument(1).name, {builder.source(0, u32)});
}

void callDirectly(Warp &warp, const Instruction &instruction, LaneMask lanes) {
  warp.call(lanes, instruction,
            *warp.frame().code->calls[instruction.immediate].callee);
}

void callIndirectly(Warp &warp, const Instruction &instruction,
                    LaneMask lanes) {
  forEachValue<uint64_t>(
      warp, instruction, 0, lanes, [&](uint64_t target, LaneMask group) {
        const Function *callee = warp.grid.launch.program->functionAt(target);
        if (!callee)
          throw Fault(FaultKind::InvalidCall, firstLane(group),
                      concat("call to ", hex(target),
                             ", which is not a function of this module"));
        warp.call(group, instruction, *callee);
      });
}

/// The type that the callee gives to an item of a list, if it is a scalar.
std::optional<Type> formalType(std::span<const Declaration> formals,
                               size_t index) {
  if (index >= formals.size() || formals[index].elements != 1 ||
      formals[index].vectorLength != 1)
    return std::nullopt;
  return formals[index].type;
}

/// Passes a call's arguments or results through fixed rows. Returns the pairs
/// of such a row and the operand that it stands for, where one has to be
/// copied.
std::vector<std::pair<Operand, Operand>>
assignRows(Builder &builder, const Argument &list,
           std::span<const Declaration> formals, std::vector<uint32_t> &rows) {
  std::vector<std::pair<Operand, Operand>> copies;
  for (size_t index = 0; index < list.items.size(); ++index) {
    const Argument &item = list.items[index];
    std::optional<Type> formal = formalType(formals, index);
    std::optional<Binding> binding = builder.find(item.name);
    if (binding && binding->kind == Binding::Parameter) {
      if (formal && binding->size == binding->type.bytes() &&
          !registerFits(binding->type, *formal))
        throw SyntaxError(concat("'", item.name, "' has the wrong type"));
      for (uint32_t i = 0; i < Binding::rowsFor(binding->size); ++i)
        rows.push_back(binding->value + i);
      continue;
    }
    rows.push_back(builder.allocateFixedRows(1));
    Type own = binding                                ? binding->type
               : item.literal.kind == Literal::Single ? b32
                                                      : b32.withBits(64);
    copies.emplace_back(Operand{rows.back()},
                        builder.source(item, formal.value_or(own)));
  }
  return copies;
}

void decodeCall(Builder &builder) {
  builder.take("uni");
  size_t next = 0;
  auto takeList = [&] {
    bool present =
        next < builder.arity() && builder.argument(next).kind == Argument::List;
    return present ? builder.argument(next++) : Argument();
  };
  Argument results = takeList();
  const Argument &target = builder.argument(next++);
  Argument arguments = takeList();

  CallSite site;
  std::optional<Binding> callee = builder.find(target.name);
  if (callee && callee->kind == Binding::Global) {
    requireForm(callee->symbol->isFunction);
    site.callee = static_cast<const Function *>(callee->symbol);
  }
  // ptxas sees one unit at a time, and the linker compares only sizes.
  std::span<const Declaration> formalResults;
  std::span<const Declaration> formalParameters;
  if (site.callee && site.callee->unit == builder.function.unit) {
    formalResults = site.callee->results;
    formalParameters = site.callee->parameters;
  }

  uint32_t firstFreeRow = builder.nextFixedRow;
  auto copiesOut = assignRows(builder, results, formalResults, site.resultRows);
  for (auto [row, value] :
       assignRows(builder, arguments, formalParameters, site.argumentRows))
    builder.emit(copyHandler, {row}, {value});
  if (site.callee) {
    builder.emit(callDirectly, {}, {});
  } else {
    builder.emit(callIndirectly, {}, {builder.source(target, u64)});
    requireForm(builder.find(builder.argument(next).name).has_value());
  }
  builder.code.instructions.back().immediate =
      static_cast<int64_t>(builder.code.calls.size());
  builder.code.calls.push_back(std::move(site));

  for (auto [row, result] : copiesOut) {
    requireForm(!result.isConstant);
    builder.emit(copyHandler, {result}, {row});
  }
  builder.nextFixedRow = firstFreeRow;
}

void leave(Warp &warp, const Instruction &, LaneMask lanes) {
  warp.leaveFunction(lanes);
}

void decodeReturn(Builder &builder) {
  builder.take("uni");
  emitReturn(builder);
}

void exitThreads(Warp &warp, const Instruction &, LaneMask lanes) {
  warp.exit(lanes);
}

void trap(Warp &, const Instruction &, LaneMask lanes) {
  throw Fault(FaultKind::Trap, firstLane(lanes), "the kernel trapped");
}

template <Handler Stop>
void decodeStop(Builder &builder) {
  builder.emit(Stop, {}, {}).flow = Instruction::Leaves;
}

void sleep(Warp &warp, const Instruction &instruction, LaneMask lanes) {
  constexpr uint32_t longestSleep = 1'000'000;
  auto wanted =
      static_cast<uint32_t>(warp.value(instruction, 0)[firstLane(lanes)]);
  warp.grid.sleep(std::min(wanted, longestSleep));
  warp.giveWay();
}

void decodeSleep(Builder &builder) {
  requireForm(builder.takeType() == u32);
  builder.emit(sleep, {}, {builder.source(0, u32)});
}

} // namespace

void emitReturn(Builder &builder) { decodeStop<leave>(builder); }

void addControlOperations(OperationTable &table) {
  table["bra"] = decodeBranch;
  table["brx"] = decodeBranchByTable;
  table["call"] = decodeCall;
  table["ret"] = decodeReturn;
  table["exit"] = decodeStop<exitThreads>;
  table["trap"] = table["brkpt"] = decodeStop<trap>;
  table["nanosleep"] = decodeSleep;
}

} // namespace gpusim::ptx
