// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/workarounds/LaneTurns.h"

#include "passes/workarounds/Dispatcher.h"
#include "passes/workarounds/OpenMpRuntime.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace warpstack {
namespace {

/// Serves the narrow waves too.
constexpr unsigned MostLanes = 64;

using Blocks = SmallSetVector<BasicBlock *, 8>;

/// A block, and the number of one of its successors.
struct Edge {
  BasicBlock *from;
  unsigned number;

  BasicBlock *to() const { return from->getTerminator()->getSuccessor(number); }
  void leadTo(BasicBlock *block) const {
    from->getTerminator()->setSuccessor(number, block);
  }
};

SmallVector<Edge, 2> edgesFrom(BasicBlock *block) {
  SmallVector<Edge, 2> edges;
  for (unsigned number = 0; number < succ_size(block); number++)
    edges.push_back({block, number});
  return edges;
}

Function *calleeOf(Instruction &instruction) {
  auto *call = dyn_cast<CallInst>(&instruction);
  return call ? call->getCalledFunction() : nullptr;
}

/// How many more locks a thread holds after a call that succeeds.
int gainOfRoutine(StringRef name) {
  constexpr StringLiteral Takers[] = {
      "omp_set_lock",       "omp_set_nest_lock", "omp_test_lock",
      "omp_test_nest_lock", "__kmpc_critical",   "__kmpc_critical_with_hint"};
  constexpr StringLiteral Releasers[] = {
      "omp_unset_lock", "omp_unset_nest_lock", "__kmpc_end_critical"};
  return is_contained(Takers, name) - is_contained(Releasers, name);
}

/// Clang has the lanes take turns at `critical`. Flang does not.
bool hasTurnsAlready(CallInst &call) {
  Function *turnEnd = call.getModule()->getFunction("__kmpc_syncwarp");
  return turnEnd && call.getCalledOperand()->getName().starts_with("__kmpc_") &&
         any_of(turnEnd->users(), [&](User *user) {
           auto *other = dyn_cast<CallInst>(user);
           return other && other->getFunction() == call.getFunction();
         });
}

bool isTest(const Function *routine) {
  return routine && (routine->getName() == "omp_test_lock" ||
                     routine->getName() == "omp_test_nest_lock");
}

/// Gives a value that is zero just when this one is, and that it is made from.
Value *sourceOfTruth(Value *value) {
  if (auto *load = dyn_cast<LoadInst>(value)) {
    BasicBlock::iterator place = load->getIterator();
    return FindAvailableLoadedValue(load, load->getParent(), place);
  }
  Value *source = nullptr;
  return match(value, m_ZExt(m_Value(source))) ||
                 match(value, m_Trunc(m_Value(source))) ||
                 match(value, m_SpecificICmp(ICmpInst::ICMP_NE, m_Value(source),
                                             m_Zero())) ||
                 match(value, m_SpecificICmp(ICmpInst::ICMP_SGT,
                                             m_Value(source), m_Zero()))
             ? source
             : nullptr;
}

/// Whether the block starts by testing a lock, and takes the edge if that
/// fails.
bool isFailedTest(Edge edge) {
  auto *branch = dyn_cast<BranchInst>(edge.from->getTerminator());
  if (!isTest(calleeOf(edge.from->front())) || !branch ||
      branch->isUnconditional())
    return false;
  Value *value = branch->getCondition();
  bool isZero = edge.number == 1;
  for (Value *inner = nullptr; value != &edge.from->front(); value = inner)
    if (match(value, m_Not(m_Value(inner))) ||
        match(value,
              m_SpecificICmp(ICmpInst::ICMP_EQ, m_Value(inner), m_Zero())))
      isZero = !isZero;
    else if (inner = sourceOfTruth(value); !inner)
      return false;
  return isZero;
}

/// Has the edges meet at an empty block. Gives that, and a block that goes on
/// to where each edge went.
std::pair<BasicBlock *, BasicBlock *> merge(ArrayRef<Edge> edges,
                                            Function &function) {
  LLVMContext &context = function.getContext();
  IRBuilder<> builder(&function.getEntryBlock().front());
  Value *way = builder.CreateAlloca(builder.getInt32Ty());
  auto *meeting = BasicBlock::Create(context, "", &function);
  auto *parting = BasicBlock::Create(context, "", &function);
  builder.SetInsertPoint(parting);
  SwitchInst *choice = builder.CreateSwitch(
      builder.CreateLoad(builder.getInt32Ty(), way), edges.front().to());
  for (auto [number, edge] : enumerate(edges)) {
    if (number)
      choice->addCase(builder.getInt32(number), edge.to());
    builder.SetInsertPoint(BasicBlock::Create(context, "", &function));
    builder.CreateStore(builder.getInt32(number), way);
    builder.CreateBr(meeting);
    edge.leadTo(builder.GetInsertBlock());
  }
  return {meeting, parting};
}

void takeTurns(ArrayRef<Edge> entries, ArrayRef<Edge> exits,
               Function &function) {
  auto [start, inside] = merge(entries, function);
  auto [latch, after] = merge(exits, function);
  auto *header = BasicBlock::Create(function.getContext(), "", &function);

  IRBuilder<> builder(&function.getEntryBlock().front());
  Type *word = builder.getInt32Ty();
  Value *turn = builder.CreateAlloca(word);
  builder.SetInsertPoint(start);
  builder.CreateStore(builder.getInt32(0), turn);
  builder.CreateBr(header);

  builder.SetInsertPoint(header);
  Value *thread =
      builder.CreateIntrinsic(word, Intrinsic::amdgcn_workitem_id_x, {});
  Value *lane = builder.CreateAnd(thread, MostLanes - 1);
  Value *current = builder.CreateLoad(word, turn);
  builder.CreateCondBr(builder.CreateICmpEQ(lane, current), inside, latch);

  builder.SetInsertPoint(latch);
  builder.CreateIntrinsic(builder.getVoidTy(), Intrinsic::amdgcn_wave_barrier,
                          {});
  Value *next = builder.CreateAdd(current, builder.getInt32(1));
  builder.CreateStore(next, turn);
  builder.CreateCondBr(builder.CreateICmpULT(next, builder.getInt32(MostLanes)),
                       header, after);
}

void demotePhis(Function &function) {
  for (BasicBlock &block : function)
    while (auto *phi = dyn_cast<PHINode>(&block.front()))
      DemotePHIToStack(phi);
}

void demoteUndominatedValues(Function &function) {
  DominatorTree dominators(function);
  for (Instruction *value :
       to_vector(make_pointer_range(instructions(function))))
    if (!all_of(value->uses(), [&](const Use &use) {
          return dominators.dominates(value, use);
        }))
      DemoteRegToStack(*value);
}

class Turns {
public:
  Turns(Module &module, const Target &target);
  /// Rewrites the function, after those that it calls.
  void visit(Function &function);

  /// The functions that take or release a lock, directly or not.
  SmallSetVector<Function *, 8> users;

private:
  /// How many locks the function holds at the start of each block.
  using Depths = DenseMap<BasicBlock *, int>;

  int gainOf(Instruction &instruction) const {
    int gain = gains.lookup(calleeOf(instruction));
    return gain && hasTurnsAlready(cast<CallInst>(instruction)) ? 0 : gain;
  }
  int gainOf(BasicBlock &block) const;
  int gainOf(Edge edge) const {
    return gainOf(*edge.from) - isFailedTest(edge);
  }
  void splitAtLocks(Function &function) const;
  std::optional<int> findDepths(Function &function, Depths &depths) const;
  std::vector<Blocks> findSections(Function &function,
                                   const Depths &depths) const;
  Blocks findSpan(Function &function) const;
  bool hasBarrier(BasicBlock &block) const;
  void rewrite(Function &function, std::vector<Blocks> sections,
               function_ref<bool(Edge)> staysInside) const;

  /// How many more locks a thread holds after a call.
  DenseMap<const Function *, int> gains;
  SmallPtrSet<const Function *, 8> synchronizers;
};

Turns::Turns(Module &module, const Target &target) {
  SmallVector<Function *> locks, barriers;
  for (Function &function : module) {
    StringRef name = function.getName();
    if (isParallelRoutine(function) || is_contained(BarrierRoutines, name) ||
        name.contains("_reduce_nowait"))
      barriers.push_back(&function);
    if (int gain = gainOfRoutine(name)) {
      locks.push_back(&function);
      gains[&function] = gain;
    }
  }
  for (Function *function : withCallers(locks, target))
    users.insert(function);
  for (Function *function : withCallers(barriers, target))
    synchronizers.insert(function);
}

int Turns::gainOf(BasicBlock &block) const {
  int gain = 0;
  for (Instruction &instruction : block)
    gain += gainOf(instruction);
  return gain;
}

/// A block then takes a lock only at its start, and releases one only at its
/// end.
void Turns::splitAtLocks(Function &function) const {
  for (Instruction *call :
       to_vector(make_pointer_range(instructions(function))))
    if (int gain = gainOf(*call))
      call->getParent()->splitBasicBlock(gain > 0 ? call : call->getNextNode());
}

/// Gives the function's own gain, unless some depth depends on the path.
std::optional<int> Turns::findDepths(Function &function, Depths &depths) const {
  std::optional<int> gain;
  for (BasicBlock *block : depth_first(&function)) {
    int depth = depths[block];
    if (isa<ReturnInst>(block->getTerminator())) {
      int held = depth + gainOf(*block);
      if (gain.value_or(held) != held)
        return std::nullopt;
      gain = held;
    }
    for (Edge edge : edgesFrom(block)) {
      int next = depth + gainOf(edge);
      if (depths.try_emplace(edge.to(), next).first->second != next)
        return std::nullopt;
    }
  }
  return gain.value_or(0);
}

/// Each is a set of blocks that are joined by edges on which a lock is held.
std::vector<Blocks> Turns::findSections(Function &function,
                                        const Depths &depths) const {
  std::vector<Blocks> sections;
  SmallPtrSet<BasicBlock *, 8> seen;
  for (BasicBlock &first : function) {
    if (depths.lookup(&first) != 0 || gainOf(first.front()) <= 0 ||
        seen.contains(&first))
      continue;
    Blocks &section = sections.emplace_back();
    section.insert(&first);
    for (size_t next = 0; next < section.size(); next++) {
      BasicBlock *block = section[next];
      seen.insert(block);
      if (depths.lookup(block) > 0)
        section.insert(pred_begin(block), pred_end(block));
      for (BasicBlock *successor : successors(block))
        if (depths.lookup(successor) > 0)
          section.insert(successor);
    }
  }
  return sections;
}

/// The blocks on the ways from the taking of a lock to a release that pass no
/// barrier.
Blocks Turns::findSpan(Function &function) const {
  df_iterator_default_set<BasicBlock *> seenForwards;
  for (BasicBlock &block : function)
    if (hasBarrier(block))
      seenForwards.insert(&block);
  auto seenBackwards = seenForwards;
  Blocks afterTaking, beforeRelease;
  for (BasicBlock &block : function) {
    if (gainOf(block.front()) > 0)
      for (BasicBlock *later : depth_first_ext(&block, seenForwards))
        afterTaking.insert(later);
    if (any_of(block, [&](Instruction &each) { return gainOf(each) < 0; }))
      for (BasicBlock *earlier : inverse_depth_first_ext(&block, seenBackwards))
        beforeRelease.insert(earlier);
  }
  afterTaking.remove_if(
      [&](BasicBlock *block) { return !beforeRelease.contains(block); });
  return afterTaking;
}

bool Turns::hasBarrier(BasicBlock &block) const {
  return any_of(block, [&](Instruction &instruction) {
    return synchronizers.contains(calleeOf(instruction));
  });
}

void Turns::rewrite(Function &function, std::vector<Blocks> sections,
                    function_ref<bool(Edge)> staysInside) const {
  erase_if(sections, [&](const Blocks &each) {
    return any_of(each, [&](BasicBlock *block) { return hasBarrier(*block); });
  });
  if (sections.empty())
    return;
  demotePhis(function);
  for (const Blocks &section : sections) {
    SmallVector<Edge> entries, exits;
    for (BasicBlock *block : section) {
      for (BasicBlock *from : Blocks(pred_begin(block), pred_end(block)))
        for (Edge edge : edgesFrom(from))
          if (edge.to() == block && !staysInside(edge))
            entries.push_back(edge);
      for (Edge edge : edgesFrom(block))
        if (!staysInside(edge))
          exits.push_back(edge);
    }
    if (!exits.empty())
      takeTurns(entries, exits, function);
  }
  demoteUndominatedValues(function);
  makeReducible(function);
}

// A recursive call is taken to gain nothing.
void Turns::visit(Function &function) {
  if (!gains.try_emplace(&function, 0).second)
    return;
  for (Instruction &instruction : instructions(function))
    if (Function *callee = calleeOf(instruction); users.contains(callee))
      visit(*callee);
  removeUnreachableBlocks(function);
  splitAtLocks(function);
  Depths depths;
  std::optional<int> gain = findDepths(function, depths);
  gains[&function] = gain.value_or(0);
  if (!gain) {
    Blocks span = findSpan(function);
    rewrite(function, {span}, [&](Edge edge) {
      return span.contains(edge.from) && span.contains(edge.to());
    });
  } else if (gain == 0 && none_of(make_second_range(depths),
                                  [](int depth) { return depth < 0; })) {
    rewrite(function, findSections(function, depths),
            [&](Edge edge) { return depths.lookup(edge.to()) > 0; });
  }
}

} // namespace

void holdLocksInTurns(Module &module, const Target &target) {
  Turns turns(module, target);
  for (Function *function : turns.users)
    turns.visit(*function);
}

} // namespace warpstack
