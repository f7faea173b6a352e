// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Who may call whom, and whether the caller can pass the stack as arguments.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instructions.h"

#include <deque>
#include <vector>

namespace warpstack {

class Target;

/// Marks the functions of the device library that need the file service.
constexpr char FilesAttribute[] = "warpstack-uses-files";

/// Marks the one that needs the heap's pool.
constexpr char HeapAttribute[] = "warpstack-uses-heap";

/// Marks a call through a pointer that leads to no function of its own cycle.
constexpr char LeavesCycleMetadata[] = "warpstack.leaves-cycle";

/// How much of the program the module is.
enum class Scope { OneUnit, LinkedProgram };

/// From the most certain to the least. Each view of the graph has the edges up
/// to one kind.
enum class EdgeKind {
  /// A plain call to a body that is final, whose signature we may change.
  Direct,
  /// The callee is known, but must look its stack up.
  Lookup,
  /// Through a pointer, to any function of the same type.
  MatchingPointer,
  /// Through a pointer, to any function at all: C code casts them freely.
  AnyPointer,
};

struct CallNode {
  /// Null in the nodes that stand for the targets of a pointer.
  llvm::Function *function = nullptr;
  /// Dense, for side tables.
  unsigned index = 0;
  std::vector<std::pair<EdgeKind, CallNode *>> edges;
  bool isKernel = false;
  bool hasDirectCallers = false;
  /// It can be entered by something other than a Direct edge.
  bool hasUnknownCallers = false;
  /// It calls code outside the module, which may need a stack.
  bool callsUnknown = false;
  /// It has been through the plugin before, and looks its own stack up.
  bool isLowered = false;
  bool endsThread = false;
  bool usesFiles = false;
  bool usesHeap = false;
  /// A barrier, a shuffle or the like in its own body.
  const llvm::CallBase *convergentOperation = nullptr;
};

/// Functions that all reach each other.
struct Component {
  std::vector<const CallNode *> nodes;
  bool isCycle = false;

  size_t instructionCount() const;
};

/// The callee, if the call makes a Direct edge.
llvm::Function *directCallee(const llvm::CallBase &call);

class CallGraph {
public:
  CallGraph(llvm::Module &module, const Target &target, Scope scope);

  const std::deque<CallNode> &nodes() const { return storage; }
  const CallNode &operator[](const llvm::Function &function) const {
    return *byFunction.lookup(&function);
  }

  /// Whether no other unit can call into the module.
  bool isWhole() const { return hasAllCallers; }

  /// Callees come before their callers.
  std::vector<Component> components(EdgeKind upTo) const;

private:
  CallNode &addNode(llvm::Function *function);
  CallNode &pointerNode(llvm::FunctionType *type);
  void addUses(CallNode &node);
  void addCall(CallNode &caller, const llvm::CallBase &call);
  bool isForeign(const llvm::Function &function) const;

  const Target &target;
  bool hasAllCallers = false;
  std::deque<CallNode> storage;
  llvm::DenseMap<const llvm::Function *, CallNode *> byFunction;
  /// The null type stands for any.
  llvm::DenseMap<llvm::FunctionType *, CallNode *> byPointerType;
};

} // namespace warpstack
