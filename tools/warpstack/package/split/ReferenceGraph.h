// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Which of a module's functions and variables refer to which.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <vector>

namespace llvm {
class Constant;
class Function;
class GlobalValue;
class Module;
} // namespace llvm

namespace warpstack::package {

/// The nodes are the globals, in the module's order, and then the constants
/// that lead to them. A kernel also refers to the variables that runtimes find
/// by its name, such as its tag.
class ReferenceGraph {
public:
  using Node = unsigned;

  ReferenceGraph(const llvm::Module &module,
                 llvm::ArrayRef<llvm::Function *> kernels);

  size_t size() const { return values.size(); }
  const llvm::Constant &value(Node node) const { return *values[node]; }
  /// Nothing for a constant that cannot lead to a global.
  std::optional<Node> find(const llvm::Constant *value) const;
  llvm::ArrayRef<Node> references(Node node) const { return edges[node]; }

  /// In order. The cost follows the size of the result, not that of the graph.
  std::vector<Node> reachedFrom(llvm::ArrayRef<Node> roots) const;
  /// The targets, and the nodes that lead to one along nodes that `passes`.
  llvm::BitVector
  leadingTo(llvm::function_ref<bool(const llvm::Constant &)> isTarget,
            llvm::function_ref<bool(const llvm::Constant &)> passes) const;

private:
  Node add(const llvm::Constant *value);

  std::vector<const llvm::Constant *> values;
  llvm::DenseMap<const llvm::Constant *, Node> nodes;
  std::vector<std::vector<Node>> edges;
};

} // namespace warpstack::package
