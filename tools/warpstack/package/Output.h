// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Writing a command's files so that a failure leaves none of them.
#pragma once

#include "tools/warpstack/package/Input.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/raw_ostream.h"

namespace warpstack::package {

/// Each file is written under a temporary name, and gets its own at `commit`.
class OutputSet {
public:
  /// No file that `inputs` has read will be replaced.
  explicit OutputSet(const Storage &inputs);
  OutputSet(const OutputSet &) = delete;
  /// Removes the files and folders of a set that was not committed. Then, if a
  /// signal has asked the program to stop, it does.
  ~OutputSet();

  using Writer = llvm::function_ref<void(llvm::raw_ostream &)>;
  /// "-" is the standard output. It and devices are written at once.
  llvm::Error add(llvm::StringRef path, Writer writer);
  llvm::Error add(llvm::StringRef path, llvm::StringRef bytes);
  /// The same, for a file that the user has asked to have rewritten.
  llvm::Error replace(llvm::StringRef path, llvm::StringRef bytes);
  llvm::Error commit();

private:
  llvm::Error makeFolder(llvm::StringRef folder);
  llvm::Error stage(llvm::StringRef path, Writer writer);

  const Storage &inputs;
  llvm::StringSet<> paths;
  /// The temporary and the final name.
  std::vector<std::pair<std::string, std::string>> staged;
  std::vector<std::string> newFolders;
};

/// Whether the path is "-", a device or a pipe, with no place for files beside.
bool isStream(llvm::StringRef path);

/// Fails if a signal has asked the program to stop. While an OutputSet lives,
/// the first such signal only has this effect, so that files are cleaned up.
llvm::Error checkInterrupt();

} // namespace warpstack::package
