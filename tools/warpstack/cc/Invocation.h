// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A compiler command line, as far as the launcher must understand it.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace warpstack {

enum class CompilerFamily { Clang, Gcc };

struct CompilerIdentity {
  CompilerFamily family;
  unsigned majorVersion;
};

class Invocation {
public:
  /// `words` are the compiler and its arguments.
  static llvm::Expected<Invocation> parse(llvm::ArrayRef<const char *> words);

  const std::string &compiler() const { return given.front(); }
  /// As given, response files and all.
  llvm::ArrayRef<std::string> words() const { return given; }
  /// Asks the compiler what it is, since names such as `cc` do not tell.
  llvm::Expected<CompilerIdentity> identify() const;

  // These look into response files too.
  bool has(llvm::StringRef flag) const;
  /// What follows `prefix` in each argument that starts with it.
  std::vector<llvm::StringRef> values(llvm::StringRef prefix) const;
  std::optional<llvm::StringRef> lastValue(llvm::StringRef prefix) const;
  /// The argument after the last `flag`, as in "-o FILE".
  std::optional<llvm::StringRef> valueAfter(llvm::StringRef flag) const;
  bool hasInputEndingIn(llvm::StringRef suffix) const;
  bool stopsBeforeLinking() const;
  /// Whether the command has inputs and goes on to run the linker.
  bool links() const;

private:
  std::vector<std::string> given;
  std::vector<std::string> expanded;
};

/// The launcher's own options.
struct LauncherOptions {
  bool usePlugin = true;
  std::optional<uint64_t> frameThreshold;
};

/// What the launcher adds after the user's arguments.
struct AddedFlags {
  /// For every step that has device code, linking included.
  std::vector<std::string> compile;
  std::vector<std::string> link;
};

} // namespace warpstack
