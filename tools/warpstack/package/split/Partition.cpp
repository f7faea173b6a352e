// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Joining each reached node to those of its references that lead to shared
// state puts two kernels in one class exactly when a chain of such state links
// them. That takes one pass over the graph, however many kernels there are.
#include "tools/warpstack/package/split/Partition.h"

#include "entry-abi/Entry.h"
#include "entry-abi/LaunchBlock.h"
#include "tools/warpstack/package/ir/Modules.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace warpstack::package {
namespace {

using Node = ReferenceGraph::Node;

bool isMutable(const Constant &value) {
  const auto *variable = dyn_cast<GlobalVariable>(&value);
  // The runtime writes the handshake, and looks for last words, in each module.
  return variable &&
         (!variable->isConstant() || variable->isExternallyInitialized()) &&
         variable->getAddressSpace() != SharedAddressSpace &&
         variable->getName() != abi::HandshakeSymbol &&
         variable->getName() != abi::LastWordsSymbol;
}

/// One kernel may leave a function's address in memory, as a constructor does
/// with a vtable, for another to call, and an address means nothing in another
/// module. Returns the functions on both sides, if there are both.
DenseSet<const Constant *> findAddressSharers(const ReferenceGraph &graph,
                                              ArrayRef<Node> reached) {
  BitVector holdsAddress = graph.leadingTo(
      [](const Constant &value) { return isa<Function>(value); },
      [](const Constant &value) { return !isa<Function>(value); });
  auto passesAddressOn = [&](const Use &use) {
    const auto *call = dyn_cast<CallBase>(use.getUser());
    std::optional<Node> node = graph.find(dyn_cast<Constant>(use.get()));
    return node && holdsAddress.test(*node) &&
           !isa<LoadInst, GetElementPtrInst>(use.getUser()) &&
           !(call && call->isCallee(&use));
  };

  DenseSet<const Constant *> sharers;
  bool anyPasses = false;
  bool anyCalls = false;
  for (Node node : reached)
    if (const auto *function = dyn_cast<Function>(&graph.value(node)))
      for (const Instruction &instruction : instructions(function)) {
        const auto *call = dyn_cast<CallBase>(&instruction);
        bool calls = call && call->isIndirectCall();
        bool passes = any_of(instruction.operands(), passesAddressOn);
        if (calls || passes)
          sharers.insert(function);
        anyCalls |= calls;
        anyPasses |= passes;
      }
  if (!anyCalls || !anyPasses)
    sharers.clear();
  return sharers;
}

/// Each element is {priority, function, data}.
std::vector<Constant *> elementsOf(const Module &module, StringRef name) {
  std::vector<Constant *> elements;
  const GlobalVariable *list = module.getNamedGlobal(name);
  if (list && list->hasInitializer())
    for (const Use &element : list->getInitializer()->operands())
      if (isa<ConstantStruct>(element))
        elements.push_back(cast<Constant>(element));
  return elements;
}

IntEqClasses joinThroughState(const ReferenceGraph &graph,
                              ArrayRef<Node> roots) {
  std::vector<Node> reached = graph.reachedFrom(roots);
  DenseSet<const Constant *> sharers = findAddressSharers(graph, reached);
  // A kernel that another refers to must not be copied either.
  DenseSet<const Constant *> unique = sharers;
  for (Node root : roots)
    unique.insert(&graph.value(root));
  BitVector leadsToState = graph.leadingTo(
      [&](const Constant &value) {
        return isMutable(value) || unique.contains(&value);
      },
      [](const Constant &) { return true; });

  IntEqClasses classes(graph.size());
  std::optional<Node> firstSharer;
  for (Node node : reached) {
    for (Node next : graph.references(node))
      if (leadsToState.test(next))
        classes.join(node, next);
    if (sharers.contains(&graph.value(node)))
      firstSharer = classes.join(firstSharer.value_or(node), node);
  }
  return classes;
}

} // namespace

std::vector<Group>
partition(const Module &module, const ReferenceGraph &graph,
          ArrayRef<Function *> kernels,
          function_ref<std::string(const Function &)> keyOf) {
  std::vector<Constant *> constructors =
      elementsOf(module, "llvm.global_ctors");
  std::vector<Constant *> destructors = elementsOf(module, "llvm.global_dtors");
  std::vector<Node> roots;
  for (const Function *kernel : kernels)
    roots.push_back(*graph.find(kernel));
  for (const Constant *element : concat<Constant *>(constructors, destructors))
    roots.push_back(*graph.find(element));

  IntEqClasses classes = joinThroughState(graph, roots);
  StringMap<Node> firstWithKey;
  for (const Function *kernel : kernels) {
    Node node = *graph.find(kernel);
    classes.join(firstWithKey.try_emplace(keyOf(*kernel), node).first->second,
                 node);
  }
  classes.compress();

  std::vector<Group> groups;
  DenseMap<unsigned, size_t> groupOfClass;
  for (Function *kernel : kernels) {
    auto [place, isNew] =
        groupOfClass.try_emplace(classes[*graph.find(kernel)], groups.size());
    if (isNew)
      groups.emplace_back();
    groups[place->second].kernels.push_back(kernel);
  }
  if (groups.empty())
    return groups;
  // One that touches no kernel's state still runs once, with the first group.
  auto groupOf = [&](const Constant *element) -> Group & {
    return groups[groupOfClass.lookup(classes[*graph.find(element)])];
  };
  for (Constant *element : constructors)
    groupOf(element).constructors.push_back(element);
  for (Constant *element : destructors)
    groupOf(element).destructors.push_back(element);
  return groups;
}

} // namespace warpstack::package
