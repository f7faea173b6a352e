// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The rows of toolchains.txt.
#pragma once

#include "entry-abi/workarounds/Workaround.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace warpstack {

enum class CompilerFamily { Clang, Gcc };

struct Toolchain {
  CompilerFamily family;
  unsigned release;
  /// Bits of workarounds::Targets.
  unsigned targets;
  /// The newest toolkit with which it compiles CUDA programs.
  unsigned newestCuda;

  /// Such as "GCC 14".
  std::string name() const;
  /// Such as "gcc-14".
  std::string command() const;
  /// Where our files for it are installed, with a final slash.
  std::string folder() const;
};

llvm::ArrayRef<Toolchain> supportedToolchains();

/// The error lists the family's releases that can offload to all of `targets`.
llvm::Expected<const Toolchain &>
findToolchain(CompilerFamily family, unsigned release, unsigned targets = 0);

} // namespace warpstack
