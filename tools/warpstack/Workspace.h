// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A temporary folder, for the files that other programs read and write.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace warpstack {

/// The folder is made on first use, and removed with all that it holds.
class Workspace {
public:
  Workspace() = default;
  Workspace(const Workspace &) = delete;
  ~Workspace();

  /// The absolute path of a file in the folder. With no name it ends in "/".
  llvm::Expected<std::string> path(const llvm::Twine &name = "");
  llvm::Error write(const llvm::Twine &name, llvm::StringRef bytes);
  llvm::Expected<std::string> read(const llvm::Twine &name);
  /// Runs the command in the folder, so that no temporary path gets into its
  /// output, and returns the file `output`. A failure quotes what it printed.
  llvm::Expected<std::string> run(llvm::ArrayRef<std::string> command,
                                  llvm::StringRef output);

  /// The file with all that the last command printed.
  static constexpr llvm::StringLiteral Log = "log";

private:
  std::string folder;
};

} // namespace warpstack
