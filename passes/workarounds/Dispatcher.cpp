// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A cycle becomes one loop, in which a variable says which block runs next:
//
//   do {
//     if (next == 0) { live values = carriers; target_0 ... }
//     if (next == 1) { live values = carriers; target_1 ... }
//   } while (next < 2);
//
// Each edge to a target, or out of the cycle, sets the carriers and `next`, and
// leaves its `if`. The back end keeps no masks and makes no copies for such a
// sequence, and an edge to a later target needs no new round. Many targets are
// the cases of one switch instead.
//
// The targets share the carriers, since the back end's time grows with the
// square of the number of values that go round.
#include "passes/workarounds/Dispatcher.h"

#include "passes/support/LiveValues.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace warpstack {
namespace {

using Blocks = SmallSetVector<BasicBlock *, 8>;

/// The back end joins a loop's exits in one block, with a phi for each value
/// that any of them needs. With more exits than this, carriers are far cheaper.
constexpr size_t MaxLoopExits = 4;
/// Each round tests for every target in a sequence.
constexpr size_t MaxSequence = 8;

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
/// there were any. The targets then share no block, so the back end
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
  Dispatcher(const Cycle &cycle, const Blocks &inner)
      : function(*cycle.getHeader()->getParent()),
        members(cycle.block_begin(), cycle.block_end()),
        innerCount(inner.size()), builder(function.getContext()) {
    for (BasicBlock *block : ReversePostOrderTraversal(&function))
      if (inner.contains(block))
        targets.insert(block);
    addExits();
  }

  void run() {
    findLaterTests();
    connectFamilies();
    keepValuesInVariables();
    for (BasicBlock *target : targets)
      assignCarriers(*target);
    next = addVariable(function, builder.getInt32Ty());

    size_t stages = innerCount <= MaxSequence ? innerCount : 1;
    for (size_t stage = 0; stage < stages; ++stage)
      starts.push_back(newBlock("dispatch"));
    starts.push_back(newBlock("round"));
    for (auto [number, target] : enumerate(targets))
      for (BasicBlock *from : Blocks(pred_begin(target), pred_end(target)))
        addDeparture(*from, number);

    if (stages == 1)
      addSwitch(*starts.front(), 0, innerCount);
    else
      for (size_t stage = 0; stage < stages; ++stage)
        branch(*starts[stage], CmpInst::ICMP_EQ, stage,
               addArrival(*targets[stage]), starts[stage + 1]);

    if (targets.size() == innerCount) {
      BranchInst::Create(starts.front(), starts.back());
      return;
    }
    BasicBlock *end = newBlock("end");
    branch(*starts.back(), CmpInst::ICMP_ULT, innerCount, starts.front(), end);
    addSwitch(*end, innerCount, targets.size());
  }

private:
  struct Cargo {
    AllocaInst *variable;
    /// Values that phis connect have the same number, and had best keep their
    /// carrier.
    unsigned family;
    AllocaInst *carrier = nullptr;
  };

  BasicBlock *newBlock(const Twine &name) {
    return BasicBlock::Create(function.getContext(), name, &function);
  }

  /// Each gets a block that only the cycle leads to.
  void addExits() {
    MapVector<BasicBlock *, Blocks> exits;
    for (BasicBlock *from : members)
      for (BasicBlock *to : successors(from))
        if (!members.contains(to))
          exits[to].insert(from);
    for (auto &[exit, from] : exits)
      targets.insert(SplitBlockPredecessors(exit, from.getArrayRef(), ".left"));
  }

  void findLaterTests() {
    for (auto [number, target] :
         enumerate(targets.getArrayRef().take_front(innerCount)))
      for (SmallVector<BasicBlock *> pending = {target}; !pending.empty();) {
        BasicBlock *block = pending.pop_back_val();
        if (laterTests.try_emplace(block, number + 1).second)
          copy_if(successors(block), std::back_inserter(pending),
                  [&](BasicBlock *to) { return !targets.contains(to); });
      }
  }

  unsigned familyOf(const Value *value) {
    auto [entry, isNew] = families.try_emplace(value, familyCount);
    if (isNew)
      connected.grow(++familyCount);
    return connected.findLeader(entry->second);
  }

  void connectFamilies() {
    for (BasicBlock *block : concat<BasicBlock *const>(members, targets))
      for (PHINode &phi : block->phis())
        for (Value *input : phi.incoming_values())
          if (isa<PHINode>(input))
            connected.join(familyOf(&phi), familyOf(input));
  }

  /// No block of the cycle will dominate a target any more.
  void keepValuesInVariables() {
    LiveValues live;
    for (BasicBlock *target : targets) {
      live[target];
      for (PHINode &phi : make_early_inc_range(target->phis())) {
        unsigned family = familyOf(&phi);
        families.erase(&phi);
        AllocaInst *variable = DemotePHIToStack(&phi);
        if (!variable)
          continue;
        cargo[target].push_back({variable, family});
        for (User *user : variable->users())
          if (isa<LoadInst>(user))
            families[user] = family;
      }
    }
    findLiveValues(function, live);
    DenseMap<const Instruction *, AllocaInst *> variables;
    for (auto &[target, values] : live)
      for (Instruction *value : values) {
        if (!members.contains(value->getParent()))
          continue;
        AllocaInst *&variable = variables[value];
        if (!variable)
          variable = DemoteRegToStack(*value);
        cargo[target].push_back({variable, familyOf(value)});
      }
  }

  void assignCarriers(BasicBlock &target) {
    SmallPtrSet<AllocaInst *, 16> taken;
    for (Cargo &item : cargo[&target])
      if (AllocaInst *usual = usualCarriers.lookup(item.family);
          usual && taken.insert(usual).second)
        item.carrier = usual;

    DenseMap<Type *, size_t> tried;
    for (auto &[variable, family, carrier] : cargo[&target]) {
      Type *type = variable->getAllocatedType();
      std::vector<AllocaInst *> &sameType = carriers[type];
      while (!carrier) {
        size_t index = tried[type]++;
        if (index == sameType.size())
          sameType.push_back(addVariable(function, type));
        if (!taken.contains(sameType[index]))
          carrier = sameType[index];
      }
      usualCarriers.try_emplace(family, carrier);
    }
  }

  void copy(AllocaInst *from, AllocaInst *to) {
    builder.CreateStore(builder.CreateLoad(from->getAllocatedType(), from), to);
  }

  /// One that edges from inside and outside shared would be an entry itself.
  void addDeparture(BasicBlock &from, size_t number) {
    BasicBlock &target = *targets[number];
    BasicBlock *departure = newBlock("departure");
    from.getTerminator()->replaceSuccessorWith(&target, departure);
    builder.SetInsertPoint(departure);
    // An empty carrier must not hold a register on the way here.
    for (auto &[type, sameType] : carriers)
      for (AllocaInst *carrier : sameType)
        builder.CreateStore(PoisonValue::get(type), carrier);
    for (const Cargo &item : cargo[&target])
      copy(item.variable, item.carrier);
    builder.CreateStore(builder.getInt32(number), next);
    builder.CreateBr(
        starts[std::min(laterTests.lookup(&from), starts.size() - 1)]);
  }

  BasicBlock *addArrival(BasicBlock &target) {
    builder.SetInsertPoint(newBlock("arrival"));
    for (const Cargo &item : cargo[&target])
      copy(item.carrier, item.variable);
    return builder.CreateBr(&target)->getParent();
  }

  Value *loadNext(BasicBlock &block) {
    builder.SetInsertPoint(&block);
    return builder.CreateLoad(builder.getInt32Ty(), next, "next");
  }

  void branch(BasicBlock &from, CmpInst::Predicate test, size_t number,
              BasicBlock *holds, BasicBlock *fails) {
    Value *condition =
        builder.CreateICmp(test, loadNext(from), builder.getInt32(number));
    builder.CreateCondBr(condition, holds, fails);
  }

  void addSwitch(BasicBlock &from, size_t first, size_t end) {
    BasicBlock *otherwise = addArrival(*targets[first]);
    SwitchInst *select = builder.CreateSwitch(loadNext(from), otherwise);
    for (size_t number = first + 1; number < end; ++number)
      select->addCase(builder.getInt32(number), addArrival(*targets[number]));
  }

  Function &function;
  const Blocks members;
  /// Those in the cycle come first, in the order of their tests.
  Blocks targets;
  const size_t innerCount;
  IRBuilder<> builder;
  AllocaInst *next = nullptr;
  /// Of each test, and last of the end of a round.
  std::vector<BasicBlock *> starts;
  /// For each block of the cycle, the test after that of its own target.
  DenseMap<const BasicBlock *, size_t> laterTests;
  DenseMap<BasicBlock *, std::vector<Cargo>> cargo;
  MapVector<Type *, std::vector<AllocaInst *>> carriers;
  DenseMap<const Value *, unsigned> families;
  unsigned familyCount = 0;
  IntEqClasses connected;
  DenseMap<unsigned, AllocaInst *> usualCarriers;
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
