// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/package/split/ReferenceGraph.h"

#include "entry-abi/Tag.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace warpstack::package {

ReferenceGraph::ReferenceGraph(const Module &module,
                               ArrayRef<Function *> kernels) {
  for (const GlobalValue &global : module.global_values())
    add(&global);
  // The list grows as constants are met.
  for (Node node = 0; node < values.size(); ++node) {
    SetVector<Node> targets;
    auto addOperands = [&](const User &user) {
      for (const Value *operand : user.operand_values())
        if (isa_and_nonnull<Constant>(operand) && !isa<ConstantData>(operand))
          targets.insert(add(cast<Constant>(operand)));
    };
    addOperands(*values[node]);
    if (const auto *function = dyn_cast<Function>(values[node]))
      for (const Instruction &instruction : instructions(function))
        addOperands(instruction);
    edges.emplace_back(targets.begin(), targets.end());
  }

  for (const Function *kernel : kernels) {
    std::string name = kernel->getName().str();
    for (const std::string &companion :
         {abi::TagPrefix + name, name + "_kernel_environment",
          name + "_exec_mode"})
      if (const GlobalValue *variable = module.getNamedValue(companion))
        edges[nodes[kernel]].push_back(nodes[variable]);
  }
}

ReferenceGraph::Node ReferenceGraph::add(const Constant *value) {
  auto [place, isNew] = nodes.try_emplace(value, values.size());
  if (isNew)
    values.push_back(value);
  return place->second;
}

std::optional<ReferenceGraph::Node>
ReferenceGraph::find(const Constant *value) const {
  auto found = nodes.find(value);
  return found == nodes.end() ? std::nullopt : std::optional(found->second);
}

std::vector<ReferenceGraph::Node>
ReferenceGraph::reachedFrom(ArrayRef<Node> roots) const {
  SetVector<Node> reached(roots.begin(), roots.end());
  for (size_t i = 0; i < reached.size(); ++i)
    for (Node next : edges[reached[i]])
      reached.insert(next);
  std::vector<Node> ordered(reached.begin(), reached.end());
  sort(ordered);
  return ordered;
}

BitVector
ReferenceGraph::leadingTo(function_ref<bool(const Constant &)> isTarget,
                          function_ref<bool(const Constant &)> passes) const {
  std::vector<std::vector<Node>> referrers(size());
  std::vector<Node> work;
  BitVector marked(size());
  for (Node node = 0; node < size(); ++node) {
    if (isTarget(value(node))) {
      marked.set(node);
      work.push_back(node);
    }
    if (passes(value(node)))
      for (Node next : edges[node])
        referrers[next].push_back(node);
  }
  for (size_t i = 0; i < work.size(); ++i)
    for (Node referrer : referrers[work[i]])
      if (!marked.test(referrer)) {
        marked.set(referrer);
        work.push_back(referrer);
      }
  return marked;
}

} // namespace warpstack::package
