// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Links the inputs of `split`, so that a kernel reaches code in other sources.
#pragma once

#include "tools/warpstack/package/ir/Modules.h"

#include "llvm/ADT/StringMap.h"

#include <string>

namespace warpstack::package {

struct SourceFile {
  llvm::StringRef path;
  llvm::StringRef bytes;
};

/// The inputs that have one target.
struct LinkedProgram {
  std::unique_ptr<llvm::Module> module;
  /// By kernel. The same text for two kernels means the same source.
  llvm::StringMap<std::string> sources;
};

llvm::Expected<std::vector<LinkedProgram>>
linkByTarget(llvm::ArrayRef<SourceFile> files, IrContext &context);

} // namespace warpstack::package
