// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each edge to one of a cycle's target blocks becomes:
//
//     carriers = values live at the target; next = its number; goto dispatch;
//   dispatch:
//     switch (next) { case N: live values = carriers; goto target_N; }
//
// The targets share the carriers, since the back end's time grows with the
// square of the number of values that go round.
#include "passes/workarounds/Dispatcher.h"

#include "passes/support/LiveValues.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace warpstack {
namespace {

using Blocks = SmallSetVector<BasicBlock *, 8>;

/// The back end joins a loop's exits in one block, with a phi for each value
/// that any of them needs. With more exits than this, carriers are far cheaper.
constexpr size_t MaxLoopExits = 4;

bool isReducibleThroughout(const Cycle *cycle) {
  return cycle->isReducible() &&
         all_of(cycle->children(), isReducibleThroughout);
}

/// Adds the headers whose edges must be cut to leave only nested loops, and
/// returns whether there are any.
bool findHeaders(const Cycle &cycle, Blocks &headers) {
  SmallVector<BasicBlock *> exits;
  cycle.getExitBlocks(exits);
  bool isTangled = !cycle.isReducible() || exits.size() > MaxLoopExits;
  for (const Cycle *inner : cycle.children())
    isTangled |= findHeaders(*inner, headers);
  if (isTangled)
    headers.insert(cycle.getHeader());
  return isTangled;
}

/// Makes a target of each block that two targets lead to, and returns whether
/// there were any. The cases of the switch then share no block, so the back end
/// structures each by itself. Together they would take it cubic time.
bool addJoins(const Cycle &cycle, Blocks &targets) {
  DenseMap<const BasicBlock *, const BasicBlock *> owners;
  Blocks joins;
  for (BasicBlock *target : targets) {
    SmallVector<BasicBlock *> pending(successors(target));
    while (!pending.empty()) {
      BasicBlock *block = pending.pop_back_val();
      if (!cycle.contains(block) || targets.contains(block))
        continue;
      auto [owner, isNew] = owners.try_emplace(block, target);
      if (isNew)
        append_range(pending, successors(block));
      else if (owner->second != target)
        joins.insert(block);
    }
  }
  targets.insert(joins.begin(), joins.end());
  return !joins.empty();
}

class Dispatcher {
public:
  Dispatcher(const Cycle &cycle, const Blocks &targets)
      : cycle(cycle), targets(targets),
        function(*cycle.getHeader()->getParent()),
        builder(function.getContext()) {}

  void run() {
    keepValuesInVariables();
    for (BasicBlock *target : targets)
      assignCarriers(*target);

    BasicBlock *dispatch = newBlock("dispatch");
    PHINode *next = PHINode::Create(builder.getInt32Ty(), 0, "next", dispatch);
    SwitchInst *select = nullptr;
    for (auto [index, target] : enumerate(targets)) {
      ConstantInt *number = builder.getInt32(index);
      for (BasicBlock *from : Blocks(pred_begin(target), pred_end(target)))
        next->addIncoming(number, addDeparture(*from, *target, *dispatch));
      BasicBlock *arrival = addArrival(*target);
      if (select)
        select->addCase(number, arrival);
      else
        select = SwitchInst::Create(next, arrival, 0, dispatch);
    }
  }

private:
  struct Cargo {
    AllocaInst *variable;
    AllocaInst *carrier = nullptr;
  };

  BasicBlock *newBlock(const Twine &name) {
    return BasicBlock::Create(function.getContext(), name, &function);
  }

  /// No block of the cycle will dominate a target any more.
  void keepValuesInVariables() {
    LiveValues live;
    for (BasicBlock *target : targets) {
      live[target];
      for (PHINode &phi : make_early_inc_range(target->phis()))
        if (AllocaInst *variable = DemotePHIToStack(&phi))
          cargo[target].push_back({variable});
    }
    findLiveValues(function, live);
    DenseMap<const Instruction *, AllocaInst *> variables;
    for (auto &[target, values] : live)
      for (Instruction *value : values) {
        if (!cycle.contains(value->getParent()))
          continue;
        AllocaInst *&variable = variables[value];
        if (!variable)
          variable = DemoteRegToStack(*value);
        cargo[target].push_back({variable});
      }
  }

  void assignCarriers(BasicBlock &target) {
    DenseMap<Type *, size_t> taken;
    for (auto &[variable, carrier] : cargo[&target]) {
      Type *type = variable->getAllocatedType();
      std::vector<AllocaInst *> &sameType = carriers[type];
      size_t index = taken[type]++;
      if (index == sameType.size())
        sameType.push_back(IRBuilder<>(variable).CreateAlloca(type));
      carrier = sameType[index];
    }
  }

  void copy(AllocaInst *from, AllocaInst *to) {
    builder.CreateStore(builder.CreateLoad(from->getAllocatedType(), from), to);
  }

  /// One that edges from inside and outside shared would be an entry itself.
  BasicBlock *addDeparture(BasicBlock &from, BasicBlock &target,
                           BasicBlock &dispatch) {
    BasicBlock *departure = newBlock("departure");
    from.getTerminator()->replaceSuccessorWith(&target, departure);
    builder.SetInsertPoint(departure);
    // An empty carrier must not hold a register on the way here.
    for (auto &[type, sameType] : carriers)
      for (AllocaInst *carrier : sameType)
        builder.CreateStore(PoisonValue::get(type), carrier);
    for (auto [variable, carrier] : cargo[&target])
      copy(variable, carrier);
    builder.CreateBr(&dispatch);
    return departure;
  }

  BasicBlock *addArrival(BasicBlock &target) {
    builder.SetInsertPoint(newBlock("arrival"));
    for (auto [variable, carrier] : cargo[&target])
      copy(carrier, variable);
    return builder.CreateBr(&target)->getParent();
  }

  const Cycle &cycle;
  const Blocks &targets;
  Function &function;
  IRBuilder<> builder;
  DenseMap<BasicBlock *, std::vector<Cargo>> cargo;
  MapVector<Type *, std::vector<AllocaInst *>> carriers;
};

} // namespace

void makeReducible(Function &function) {
  CycleInfo cycles;
  cycles.compute(function);
  for (const Cycle *cycle : cycles.toplevel_cycles()) {
    if (isReducibleThroughout(cycle))
      continue;
    Blocks targets;
    findHeaders(*cycle, targets);
    for (BasicBlock *entry : cycle->entries())
      targets.insert(entry);
    while (addJoins(*cycle, targets))
      continue;
    Dispatcher(*cycle, targets).run();
    promoteVariables(function);
  }
}

} // namespace warpstack
