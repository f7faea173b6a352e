// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "ptx/RowAllocation.h"

namespace gpusim::ptx {
namespace {

struct Lifetime {
  /// The basic block of the first mention, counting from 1.
  size_t block = 0;
  const Instruction *last = nullptr;
  /// The statement that first wrote the register, if it did so under a guard.
  const Token *guardedBy = nullptr;
  /// Always written before it is read, all in one basic block.
  bool isBrief = false;
  /// Row 0 is a fixed one, so here it means none yet.
  uint32_t row = 0;
};

template <typename Visitor>
void forEachVirtual(Instruction &instruction, Visitor visit) {
  if (instruction.predicate.isVirtual())
    visit(instruction.predicate, false);
  // Backwards, so that reads come before writes.
  for (unsigned i = instruction.operandCount; i-- != 0;)
    if (instruction.operands[i].isVirtual())
      visit(instruction.operands[i], i < instruction.destinationCount);
}

} // namespace

void allocateRows(Code &code, uint32_t virtualRows) {
  std::vector<Lifetime> lifetimes(virtualRows);
  auto lifetimeOf = [&](Operand operand) -> Lifetime & {
    return lifetimes[operand.index - Operand::firstVirtual];
  };

  size_t block = 0;
  for (Instruction &instruction : code.instructions) {
    block += instruction.startsBlock;
    forEachVirtual(instruction, [&](Operand operand, bool isWrite) {
      Lifetime &lifetime = lifetimeOf(operand);
      if (lifetime.block == 0) {
        lifetime.block = block;
        lifetime.isBrief = isWrite;
        if (instruction.guard != Instruction::Always)
          lifetime.guardedBy = instruction.source;
      }
      if (lifetime.block != block ||
          (lifetime.guardedBy && lifetime.guardedBy != instruction.source))
        lifetime.isBrief = false;
      lifetime.last = &instruction;
    });
  }

  std::vector<uint32_t> spare;
  std::vector<uint32_t> ending;
  for (Instruction &instruction : code.instructions) {
    forEachVirtual(instruction, [&](Operand &operand, bool) {
      Lifetime &lifetime = lifetimeOf(operand);
      if (lifetime.row == 0 && lifetime.isBrief && !spare.empty()) {
        lifetime.row = spare.back();
        spare.pop_back();
      } else if (lifetime.row == 0) {
        lifetime.row = code.rows++;
      }
      operand.index = lifetime.row;
      if (lifetime.isBrief && lifetime.last == &instruction) {
        ending.push_back(lifetime.row);
        lifetime.last = nullptr;
      }
    });
    spare.insert(spare.end(), ending.begin(), ending.end());
    ending.clear();
  }
}

} // namespace gpusim::ptx
