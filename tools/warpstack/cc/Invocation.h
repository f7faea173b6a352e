// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A compiler command line, as far as the launcher must understand it.
#pragma once

#include "tools/warpstack/Toolchains.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace warpstack {

struct CompilerIdentity {
  CompilerFamily family;
  unsigned majorVersion;
  bool isFortran = false;
};

class Invocation {
public:
  /// `words` are the compiler and its arguments.
  static llvm::Expected<Invocation> parse(llvm::ArrayRef<const char *> words);

  const std::string &compiler() const { return given.front(); }
  /// The command as given, response files and all, with `added` after it.
  std::vector<std::string> with(llvm::ArrayRef<std::string> added) const;
  /// The questions below then count the flag as given.
  void assume(llvm::StringRef flag);
  /// Asks the compiler what it is, since names such as `cc` do not tell.
  llvm::Expected<CompilerIdentity> identify() const;

  /// What the compiler prints for one option such as -print-resource-dir.
  llvm::Expected<std::string> ask(const llvm::Twine &question) const;

  // These look into response files too. The word after an option such as
  // -Xlinker is not an argument of its own, and "-l m" reads as "-lm".
  bool has(llvm::StringRef flag) const;
  /// What follows `prefix` in each argument that starts with it.
  std::vector<llvm::StringRef> values(llvm::StringRef prefix) const;
  std::optional<llvm::StringRef> lastValue(llvm::StringRef prefix) const;
  /// The options that start with `prefix`, each with its separate value.
  std::vector<std::string> options(llvm::StringRef prefix) const;
  /// Its inputs and libraries, and what -Wl and -Xlinker pass on.
  std::vector<llvm::StringRef> linkerWords() const;
  /// The file that a link writes.
  llvm::StringRef output() const;
  bool hasInputEndingIn(llvm::StringRef suffix) const;
  bool hasInputs() const { return !linkerWords().empty(); }
  bool stopsBeforeLinking() const;
  /// Whether the command has inputs and goes on to run the linker.
  bool links() const;
  /// Whether each input is an object or a library.
  bool onlyLinks() const;

private:
  struct Argument {
    std::string word;
    std::optional<std::string> value;
  };

  std::vector<std::string> given;
  std::vector<Argument> arguments;
};

/// The launcher's own options.
struct LauncherOptions {
  bool usePlugin = true;
  /// Whether all of a unit is device code too, and whether `main` runs there.
  bool onDevice = false, mainOnDevice = false;
  std::optional<uint64_t> frameThreshold;
};

/// What the launcher adds after the user's arguments.
struct AddedFlags {
  /// For every step that has device code, linking included.
  std::vector<std::string> compile;
  std::vector<std::string> link;
  /// The compiler reads each source again for each device.
  bool preprocessesForDevices = false;

  std::vector<std::string> all() const {
    std::vector<std::string> flags = compile;
    flags.insert(flags.end(), link.begin(), link.end());
    return flags;
  }
};

} // namespace warpstack
