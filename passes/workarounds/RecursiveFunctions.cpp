// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OpenMP's optimizer confuses the activations of a recursive function. It may
// take a deeper call's result for the caller's own variable, or miss what that
// call wrote to the caller's locals.
//
// It deduces nothing about a function whose definition may not be the one that
// runs. A definition with `nobuiltin` counts as such, and keeps its linkage.
#include "passes/frames/Prepare.h"
#include "passes/support/Trace.h"
#include "passes/support/WholeProgram.h"
#include "passes/workarounds/Passes.h"

#include "llvm/IR/Assumptions.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-recursive-functions"
STATISTIC(NumShielded, "Recursive functions that are kept from deduction");

namespace warpstack {
namespace {

constexpr char ShieldedAttribute[] = "warpstack-shielded";

bool startsRegion(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call &&
         call->getCalledOperand()->getName().starts_with("__kmpc_parallel");
}

/// For each node, whether it may come to a parallel region.
std::vector<bool> findParallelism(const CallGraph &graph) {
  std::vector<bool> reaches(graph.nodes().size());
  auto leadsToRegion = [&](const CallNode *node) {
    return node->callsUnknown ||
           any_of(node->edges,
                  [&](auto edge) { return reaches[edge.second->index]; }) ||
           (node->function &&
            any_of(instructions(*node->function), startsRegion));
  };
  for (const Component &component : graph.components(EdgeKind::AnyPointer))
    if (any_of(component.nodes, leadsToRegion))
      for (const CallNode *node : component.nodes)
        reaches[node->index] = true;
  return reaches;
}

} // namespace

void shieldRecursiveFunctions(Module &module, const Target &target,
                              Scope scope) {
  if (!isOpenMp(module))
    return;
  CallGraph graph(module, target, scope);
  std::vector<bool> mayBeParallel = findParallelism(graph);
  for (const Component &cycle : graph.components(EdgeKind::MatchingPointer)) {
    for (const CallNode *node : cycle.nodes) {
      Function *function = node->function;
      if (!cycle.isCycle || !function || isOpenMpRuntime(*function) ||
          function->hasFnAttribute(Attribute::NoBuiltin))
        continue;
      WARPSTACK_TRACE(NumShielded, function->getName());
      function->addFnAttr(Attribute::NoBuiltin);
      function->addFnAttr(ShieldedAttribute);
      // The optimizer would otherwise keep the code for nested regions.
      if (!mayBeParallel[node->index])
        addAssumptions(*function, {"omp_no_parallelism"});
    }
  }
}

void dropShields(Module &module) {
  for (Function &function : module) {
    if (!function.hasFnAttribute(ShieldedAttribute))
      continue;
    function.removeFnAttr(ShieldedAttribute);
    function.removeFnAttr(Attribute::NoBuiltin);
  }
}

} // namespace warpstack
