// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/Toolchains.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warpstack {
namespace {

// NOLINTBEGIN(readability-identifier-naming): the table's own words.
constexpr CompilerFamily gcc = CompilerFamily::Gcc;
constexpr CompilerFamily clang = CompilerFamily::Clang;
constexpr unsigned nvptx = workarounds::Nvptx, amdgcn = workarounds::Amdgcn;
// NOLINTEND(readability-identifier-naming)

constexpr Toolchain Table[] = {
#include "ToolchainRows.inc"
};

std::string nameOf(CompilerFamily family) {
  return family == gcc ? "GCC" : "Clang";
}

} // namespace

std::string Toolchain::name() const {
  return nameOf(family) + " " + std::to_string(release);
}

std::string Toolchain::command() const {
  return (family == gcc ? "gcc-" : "clang-") + std::to_string(release);
}

std::string Toolchain::folder() const {
  return (family == gcc ? "lib/warpstack/gcc-" : "lib/warpstack/llvm-") +
         std::to_string(release) + "/";
}

ArrayRef<Toolchain> supportedToolchains() { return Table; }

Expected<const Toolchain &> findToolchain(CompilerFamily family,
                                          unsigned release, unsigned targets) {
  std::vector<std::string> others;
  for (const Toolchain &row : Table) {
    if (row.family != family || (targets & ~row.targets))
      continue;
    if (row.release == release)
      return row;
    others.push_back(std::to_string(row.release));
  }
  return createStringError(
      Twine("offloading") + (targets & amdgcn ? " to AMD" : "") +
      " is supported with " + nameOf(family) + " " + join(others, ", ") +
      ", and this is " + nameOf(family) + " " + Twine(release));
}

} // namespace warpstack
