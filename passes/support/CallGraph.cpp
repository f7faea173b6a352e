// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/support/CallGraph.h"

#include "entry-abi/BlockContext.h"
#include "passes/frames/Prepare.h"
#include "passes/frames/ScopedAllocation.h"
#include "passes/support/WholeProgram.h"
#include "passes/targets/Target.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace warpstack {
namespace {

/// A node in one view of the graph.
struct Vertex {
  const CallNode *node = nullptr;
  std::vector<Vertex *> successors;
};

/// Calls `visit` on each instruction or global that uses the value, directly
/// or inside a constant.
void forEachFinalUser(const Value &value,
                      function_ref<void(const Use &)> visit) {
  for (const Use &use : value.uses()) {
    if (isa<Constant>(use.getUser()) && !isa<GlobalValue>(use.getUser()))
      forEachFinalUser(*use.getUser(), visit);
    else
      visit(use);
  }
}

} // namespace
} // namespace warpstack

template <>
struct llvm::GraphTraits<warpstack::Vertex *> {
  using NodeRef = warpstack::Vertex *;
  using ChildIteratorType = std::vector<NodeRef>::iterator;
  // NOLINTBEGIN(readability-identifier-naming): LLVM's interface
  static NodeRef getEntryNode(NodeRef root) { return root; }
  static auto child_begin(NodeRef node) { return node->successors.begin(); }
  static auto child_end(NodeRef node) { return node->successors.end(); }
  // NOLINTEND(readability-identifier-naming)
};

namespace warpstack {

Function *directCallee(const CallBase &call) {
  Function *callee = call.getCalledFunction();
  bool isPlain = callee && isa<CallInst>(call) && !callee->isVarArg() &&
                 !callee->isDeclarationForLinker() && !callee->isInterposable();
  return isPlain ? callee : nullptr;
}

CallGraph::CallGraph(Module &module, const Target &target, Scope scope)
    : target(target) {
  for (Function &function : module)
    if (!function.isDeclarationForLinker())
      byFunction[&function] = &addNode(&function);
  for (Function *kernel : target.kernels(module))
    byFunction[kernel]->isKernel = true;

  bool isClosed = scope == Scope::LinkedProgram || isWholeProgram();
  for (Function &function : module) {
    CallNode *node = byFunction.lookup(&function);
    if (!node) {
      isClosed &= function.use_empty() || !isForeign(function);
      continue;
    }
    node->usesFiles = function.hasFnAttribute(FilesAttribute);
    node->usesHeap = function.hasFnAttribute(HeapAttribute);
    addUses(*node);
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&instruction))
        addCall(*node, *call);
  }
  hasAllCallers = isClosed;
  // A pointer may lead to an object that was not part of this module.
  pointerNode(nullptr).callsUnknown = !isClosed;

  // The libraries only read the launch block there.
  if (GlobalVariable *context = module.getNamedGlobal(abi::BlockContextSymbol))
    forEachFinalUser(*context, [&](const Use &use) {
      if (auto *user = dyn_cast<Instruction>(use.getUser()))
        if (CallNode *node = byFunction.lookup(user->getFunction()))
          node->isLowered = !node->usesFiles && !node->usesHeap;
    });
}

CallNode &CallGraph::addNode(Function *function) {
  CallNode &node = storage.emplace_back();
  node.function = function;
  node.index = storage.size() - 1;
  return node;
}

CallNode &CallGraph::pointerNode(FunctionType *type) {
  CallNode *&node = byPointerType[type];
  if (!node)
    node = &addNode(nullptr);
  return *node;
}

bool CallGraph::isForeign(const Function &function) const {
  return !function.isIntrinsic() && !isOpenMpRuntime(function) &&
         !isScopedAllocationFunction(function) &&
         !target.isSystemFunction(function.getName());
}

void CallGraph::addUses(CallNode &node) {
  Function &function = *node.function;
  node.hasUnknownCallers = !function.hasLocalLinkage();
  bool isPointerTarget = false;
  forEachFinalUser(function, [&](const Use &use) {
    const User *user = use.getUser();
    auto *call = dyn_cast<CallBase>(user);
    bool isCalled = call && call->isCallee(&use);
    if (isCalled && directCallee(*call)) {
      node.hasDirectCallers = true;
      return;
    }
    node.hasUnknownCallers = true;
    auto *instruction = dyn_cast<Instruction>(user);
    if (instruction && isOpenMpCallback(function)) {
      if (CallNode *taker = byFunction.lookup(instruction->getFunction()))
        taker->edges.emplace_back(EdgeKind::Lookup, &node);
    } else if (!isCalled && !user->getName().starts_with("llvm.")) {
      isPointerTarget = true;
    }
  });

  if (isPointerTarget && !node.isKernel) {
    pointerNode(function.getFunctionType())
        .edges.emplace_back(EdgeKind::MatchingPointer, &node);
    pointerNode(nullptr).edges.emplace_back(EdgeKind::AnyPointer, &node);
  }
}

void CallGraph::addCall(CallNode &caller, const CallBase &call) {
  caller.endsThread |= target.endsThread(call);
  auto *callee = dyn_cast<Function>(call.getCalledOperand());
  // Clang marks every device function convergent, so that says nothing.
  if (call.isInlineAsm() || (callee && callee->isIntrinsic())) {
    if (call.isConvergent() && !caller.convergentOperation)
      caller.convergentOperation = &call;
  } else if (!callee) {
    if (!call.hasMetadata(LeavesCycleMetadata))
      caller.edges.emplace_back(EdgeKind::MatchingPointer,
                                &pointerNode(call.getFunctionType()));
    caller.edges.emplace_back(EdgeKind::AnyPointer, &pointerNode(nullptr));
  } else if (CallNode *node = byFunction.lookup(callee)) {
    caller.edges.emplace_back(
        directCallee(call) ? EdgeKind::Direct : EdgeKind::Lookup, node);
    caller.callsUnknown |= callee->isInterposable() && isForeign(*callee);
  } else {
    caller.callsUnknown |= isForeign(*callee);
  }
}

std::vector<Component> CallGraph::components(EdgeKind upTo) const {
  std::vector<Vertex> vertices(storage.size());
  Vertex root;
  for (const CallNode &node : storage) {
    Vertex &vertex = vertices[node.index];
    vertex.node = &node;
    root.successors.push_back(&vertex);
    for (auto [kind, callee] : node.edges)
      if (kind <= upTo)
        vertex.successors.push_back(&vertices[callee->index]);
  }

  std::vector<Component> found;
  for (auto group = scc_begin(&root); group->front() != &root; ++group) {
    Component &component = found.emplace_back();
    component.isCycle = group.hasCycle();
    for (const Vertex *vertex : *group)
      component.nodes.push_back(vertex->node);
    sort(component.nodes, [](const CallNode *a, const CallNode *b) {
      return a->index < b->index;
    });
  }
  return found;
}

size_t Component::instructionCount() const {
  size_t count = 0;
  for (const CallNode *node : nodes)
    if (node->function)
      count += node->function->getInstructionCount();
  return count;
}

} // namespace warpstack
