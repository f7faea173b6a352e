// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/recursion/RecursionPlan.h"

#include "passes/frames/FrameSurvey.h"
#include "passes/frames/Prepare.h"
#include "passes/frames/PrivatePointers.h"
#include "passes/support/Diagnostics.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace warpstack {
namespace {

/// A cycle within one that keeps its guard gains less from being a loop, and
/// the back ends are slow over many large ones.
constexpr size_t MostInstructionsUnderGuard = 2'000;

std::string quoted(const Function &function) {
  return "'" + demangle(function.getName()) + "'";
}

/// For each node, an operation among it and its known callees that needs
/// threads to arrive together.
std::vector<const CallBase *> findConvergence(const CallGraph &graph) {
  std::vector<const CallBase *> reached(graph.nodes().size());
  for (const Component &component : graph.components(EdgeKind::Lookup)) {
    const CallBase *operation = nullptr;
    for (const CallNode *node : component.nodes) {
      // The file library works with whichever lanes arrive.
      if (node->usesFiles)
        continue;
      if (!operation)
        operation = node->convergentOperation;
      for (auto [kind, callee] : node->edges)
        if (!operation && kind <= EdgeKind::Lookup)
          operation = reached[callee->index];
    }
    for (const CallNode *node : component.nodes)
      reached[node->index] = operation;
  }
  return reached;
}

/// Why the activations of a loop could not each have their own locals, or "".
std::string findPinnedLocal(const Function &function) {
  for (const Argument &parameter : function.args())
    if (parameter.hasByValAttr() &&
        isPrivatePointer(*parameter.getType(), *function.getParent()))
      return "it is passed by value in private memory";
  for (const Instruction &instruction : function.getEntryBlock())
    if (auto *local = dyn_cast<AllocaInst>(&instruction))
      if (std::string why = whyPinned(*local); !why.empty())
        return why;
  return "";
}

/// Why the cycle cannot be a loop, or "".
std::string obstacle(const Component &cycle, const CallBase *convergent) {
  // In a loop, threads at different depths would meet at the same operation.
  if (convergent)
    return "it reaches a convergent operation in " +
           quoted(*convergent->getFunction());
  for (const CallNode *node : cycle.nodes) {
    const Function &function = *node->function;
    if (node->isKernel)
      return "a kernel is part of it";
    if (function.callsFunctionThatReturnsTwice())
      return quoted(function) + " calls setjmp";
    if (any_of(function,
               [](const BasicBlock &block) { return block.hasAddressTaken(); }))
      return quoted(function) + " takes the address of a label";
    if (std::string why = findPinnedLocal(function); !why.empty())
      return "a local of " + quoted(function) + " cannot move, since " + why;
  }
  return "";
}

void remarkOnHardwareRecursion(const Function &function, const Twine &why) {
  remark(function, "HardwareRecursion",
         "the recursion in " + quoted(function) +
             " stays on the hardware stack, with a guard: " + why);
}

std::vector<const CallNode *> findExits(const CallGraph &graph) {
  std::vector<const CallNode *> exits;
  std::vector<bool> isEntered(graph.nodes().size());
  std::vector<Component> components = graph.components(EdgeKind::Lookup);
  for (const Component &component : reverse(components)) {
    if (none_of(component.nodes, [&](const CallNode *node) {
          return isEntered[node->index] ||
                 (node->hasUnknownCallers && !node->isKernel);
        }))
      continue;
    for (const CallNode *node : component.nodes) {
      bool leaves = node->callsUnknown;
      for (auto [kind, callee] : node->edges) {
        isEntered[callee->index] = true;
        leaves |= !callee->function && callee->callsUnknown;
      }
      if (leaves && node->function && !node->isKernel &&
          !isOpenMpRuntime(*node->function))
        exits.push_back(node);
    }
  }
  return exits;
}

} // namespace

RecursionPlan planRecursion(const CallGraph &graph) {
  using Kind = RecursionPlan::Kind;
  RecursionPlan plan;
  plan.kinds.resize(graph.nodes().size(), Kind::None);
  std::vector<const CallBase *> convergence = findConvergence(graph);
  std::vector<size_t> loopSize(graph.nodes().size());
  std::vector<Component> withPointers =
      graph.components(EdgeKind::MatchingPointer);
  std::vector<size_t> sizeWithPointers(graph.nodes().size());
  for (const Component &cycle : withPointers)
    for (const CallNode *node : cycle.nodes)
      sizeWithPointers[node->index] = cycle.nodes.size();

  for (const Component &cycle : graph.components(EdgeKind::Direct)) {
    const CallNode &first = *cycle.nodes.front();
    if (!cycle.isCycle || isOpenMpRuntime(*first.function))
      continue;
    std::string why = obstacle(cycle, convergence[first.index]);
    if (why.empty() && sizeWithPointers[first.index] > cycle.nodes.size() &&
        cycle.instructionCount() > MostInstructionsUnderGuard)
      why = "it is large, and may also come back through a pointer";
    for (const CallNode *node : cycle.nodes) {
      plan.kinds[node->index] = why.empty() ? Kind::Loop : Kind::Calls;
      loopSize[node->index] = why.empty() ? cycle.nodes.size() : 0;
      if (why.empty())
        remark(*node->function, "RecursionLoop",
               "turned the recursion in " + quoted(*node->function) +
                   " into a loop over frames on the soft stack");
      else
        remarkOnHardwareRecursion(*node->function, why);
    }
    if (why.empty())
      plan.loops.push_back(cycle);
  }

  for (const Component &cycle : withPointers) {
    if (!cycle.isCycle ||
        loopSize[cycle.nodes.front()->index] == cycle.nodes.size())
      continue;
    Component &guarded = plan.guarded.emplace_back();
    for (const CallNode *node : cycle.nodes) {
      if (!node->function || isOpenMpRuntime(*node->function))
        continue;
      guarded.nodes.push_back(node);
      if (plan.kinds[node->index] != Kind::Calls)
        remarkOnHardwareRecursion(*node->function,
                                  "it may come back through a pointer, or "
                                  "through a variadic or weak function");
    }
  }
  plan.exits = findExits(graph);
  return plan;
}

} // namespace warpstack
