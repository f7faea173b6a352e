// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Copies a group of kernels, and what it reaches, into a module of its own.
#pragma once

#include "tools/warpstack/package/split/Partition.h"

#include "llvm/ADT/SmallPtrSet.h"

#include <memory>

namespace llvm {
class GlobalVariable;
class MDNode;
class NamedMDNode;
} // namespace llvm

namespace warpstack::package {

/// llvm::CloneModule visits the whole module for each copy, which is quadratic
/// over all groups. This indexes the module once, and then visits only what a
/// group reaches.
class Extractor {
public:
  Extractor(const llvm::Module &source, const ReferenceGraph &graph);

  std::unique_ptr<llvm::Module> extract(const Group &group) const;

private:
  struct Annotation {
    const llvm::NamedMDNode *list;
    const llvm::MDNode *node;
  };

  llvm::GlobalVariable *addSymbolTable(llvm::Module &module,
                                       const Group &group) const;

  const llvm::Module &source;
  const ReferenceGraph &graph;
  /// Named metadata, under the global that it is about or else under null.
  llvm::DenseMap<const llvm::Constant *, std::vector<Annotation>> annotations;
  llvm::SmallPtrSet<const llvm::Constant *, 4> used;
  llvm::SmallPtrSet<const llvm::Constant *, 4> compilerUsed;
  /// Any one of the plugin's tables, if it has run.
  const llvm::GlobalVariable *modelTable = nullptr;
};

} // namespace warpstack::package
