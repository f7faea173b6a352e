// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The subcommands of the `warpstack` tool. Each registers itself in its file.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace warpstack {

class Command : public llvm::cl::SubCommand {
public:
  /// Gets the words after the command's name, and returns the exit status.
  using Action = llvm::Expected<int> (*)(llvm::ArrayRef<const char *> words);

  enum class Options {
    /// Declared with cl::sub(command), and parsed before the action runs.
    Declared,
    /// The same, up to a program's name. The action gets that and the rest.
    BeforeProgram,
    /// The action reads the words itself, since most are another tool's.
    Raw,
  };

  /// One with no summary is for the tool's own use, and is not listed.
  Command(llvm::StringRef name, llvm::StringRef summary, Action action,
          Options options = Options::Declared)
      : SubCommand(name, summary), action(action), options(options) {
    all().push_back(this);
  }

  static std::vector<Command *> &all() {
    static std::vector<Command *> commands;
    return commands;
  }

  const Action action;
  const Options options;
};

} // namespace warpstack
