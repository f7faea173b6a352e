// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The ranking is a weak topological order: sort the strongly connected
// components, then sort each again without the edges into its header.
#include "ptx/ControlFlow.h"

#include "core/Random.h"

#include <algorithm>

namespace gpusim::ptx {
namespace {

/// The instructions that can follow the one at `index`.
std::vector<size_t> successorsOf(const Code &code, size_t index) {
  const Instruction &instruction = code.instructions[index];
  std::vector<size_t> successors;
  if (instruction.flow == Instruction::Branches)
    successors.push_back(index + instruction.immediate);
  if (instruction.flow == Instruction::BranchesByTable)
    for (int64_t distance : code.branchTables[instruction.immediate])
      successors.push_back(index + distance);
  if (instruction.flow == Instruction::Continues ||
      instruction.guard != Instruction::Always)
    successors.push_back(index + 1);
  return successors;
}

void markBlocks(Code &code) {
  std::vector<Instruction> &instructions = code.instructions;
  instructions[0].startsBlock = true;
  for (size_t index = 0; index + 1 < instructions.size(); ++index) {
    if (instructions[index].flow == Instruction::Continues)
      continue;
    instructions[index + 1].startsBlock = true;
    for (size_t successor : successorsOf(code, index))
      instructions[successor].startsBlock = true;
  }
}

class Ranker {
public:
  Ranker(Code &code, uint64_t seed) : code(code) {
    std::vector<size_t> blockAt(code.instructions.size());
    for (size_t index = 0; index < blockAt.size(); ++index) {
      if (code.instructions[index].startsBlock)
        blocks.emplace_back().begin = index;
      blocks.back().end = index + 1;
      blockAt[index] = blocks.size() - 1;
    }
    Random random(seed);
    for (BasicBlock &block : blocks) {
      for (size_t successor : successorsOf(code, block.end - 1))
        block.successors.push_back(&blocks[blockAt[successor]]);
      if (random.oneIn(2))
        std::ranges::reverse(block.successors);
    }
  }

  void run() { rankFrom(blocks.front()); }

private:
  struct BasicBlock {
    size_t begin = 0;
    size_t end = 0;
    std::vector<BasicBlock *> successors;

    // The state of Tarjan's algorithm. A search skips blocks that have a
    // number, so clearing the numbers of a component confines it to that.
    unsigned number = 0;
    unsigned lowest = 0;
    size_t nextSuccessor = 0;
    bool onStack = false;
  };

  /// The first block of a component is its header.
  using Component = std::vector<BasicBlock *>;

  /// Finds the components reachable from `root`, last first, ignoring edges
  /// back to it. Functions can be long, so this does not recurse.
  static std::vector<Component> findComponents(BasicBlock &root) {
    std::vector<Component> components;
    Component stack;
    std::vector<BasicBlock *> path;
    unsigned count = 0;
    auto visit = [&](BasicBlock &block) {
      block.number = block.lowest = ++count;
      block.nextSuccessor = 0;
      block.onStack = true;
      stack.push_back(&block);
      path.push_back(&block);
    };
    visit(root);
    while (!path.empty()) {
      BasicBlock &block = *path.back();
      if (block.nextSuccessor < block.successors.size()) {
        BasicBlock &successor = *block.successors[block.nextSuccessor++];
        if (successor.number == 0)
          visit(successor);
        else if (successor.onStack && &successor != &root)
          block.lowest = std::min(block.lowest, successor.number);
        continue;
      }
      path.pop_back();
      if (block.lowest != block.number) {
        path.back()->lowest = std::min(path.back()->lowest, block.lowest);
        continue;
      }
      auto first = std::find(stack.rbegin(), stack.rend(), &block).base() - 1;
      for (BasicBlock *member : components.emplace_back(first, stack.end()))
        member->onStack = false;
      stack.erase(first, stack.end());
    }
    return components;
  }

  void rankFrom(BasicBlock &header) {
    std::vector<Component> components = findComponents(header);
    std::ranges::reverse(components);
    for (const Component &component : components) {
      BasicBlock &first = *component.front();
      if (component.size() == 1) {
        for (size_t index = first.begin; index < first.end; ++index)
          code.instructions[index].rank = nextRank++;
        continue;
      }
      for (BasicBlock *member : component)
        member->number = 0;
      rankFrom(first);
    }
  }

  Code &code;
  std::vector<BasicBlock> blocks;
  uint32_t nextRank = 0;
};

} // namespace

void rankInstructions(Code &code, uint64_t seed) {
  markBlocks(code);
  Ranker(code, seed).run();
}

} // namespace gpusim::ptx
