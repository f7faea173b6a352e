// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Running LLVM's and NVIDIA's programs on bytes in memory.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace warpstack::package {

/// The path of a program such as "llc", of `release` or the next one after it.
llvm::Expected<std::string> findLlvmTool(llvm::StringRef name,
                                         unsigned release);

/// A temporary folder for the files that programs read and write.
class Workspace {
public:
  Workspace() = default;
  Workspace(const Workspace &) = delete;
  ~Workspace();

  /// The path of a file in the folder, which is made on first use.
  llvm::Expected<std::string> path(const llvm::Twine &name);
  llvm::Error write(const llvm::Twine &name, llvm::StringRef bytes);
  /// Runs the command in the folder, so that no temporary path gets into its
  /// output, and returns the file `output`. A failure quotes what it printed.
  llvm::Expected<std::string> run(llvm::ArrayRef<std::string> command,
                                  llvm::StringRef output);

private:
  std::string folder;
};

} // namespace warpstack::package
