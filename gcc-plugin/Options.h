// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The plugin's arguments, and what it must know of the compiler's.
#pragma once

#include "entry-abi/Entry.h"

#include <optional>
#include <string>

struct plugin_name_args;

namespace warpstack::gcc {

struct Options {
  uint16_t abiVersion = abi::CurrentVersion;
  /// The unit is a member of a device archive, not the program's own code.
  bool library = false;
  /// The unit is OpenMP code. OpenACC code has no soft stack.
  bool softStack = false;
  /// Some form of -fopt-info was given.
  bool remarks = false;
  /// The value of -mptx, if it was given.
  std::string ptxVersion;
  /// Holds the offload compiler and its prebuilt libraries.
  std::string compilerFolder;
};

/// Reports an error for each argument that it does not understand.
std::optional<Options> readOptions(const plugin_name_args &plugin);

} // namespace warpstack::gcc
