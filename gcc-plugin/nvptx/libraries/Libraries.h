// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What GCC's prebuilt device libraries do to the stack and to their globals.
#pragma once

#include "gcc-plugin/nvptx/libraries/Archives.h"

#include <cstdint>
#include <functional>
#include <optional>
#include <set>

namespace warpstack::gcc::nvptx {

/// The deepest chain of frames below a call, but for calls through pointers.
struct LibraryStack {
  uint64_t bytes = 0;
  /// If it is not empty, this is why `bytes` is no bound.
  std::string obstacle;
};

/// The widths of what a function takes and gives. PTX compares these.
struct Signature {
  std::vector<unsigned> resultBits, parameterBits;
  bool operator==(const Signature &) const = default;
};

/// Reads the first line of a function's declaration or definition.
Signature readSignature(std::string_view text, std::string_view function);

class Libraries {
public:
  explicit Libraries(const std::string &libraryFolder)
      : archives(libraryFolder + "/mgomp") {}

  /// Nothing if the libraries are known to lack the function.
  std::optional<LibraryStack> measure(std::string_view function);

  /// Nothing if the libraries lack the function.
  std::optional<Signature> signatureOf(std::string_view function);

  /// Whether a call to the function may use newlib's one set of variables for
  /// anything but `errno`.
  bool usesNewlibState(std::string_view function);

  /// How the lanes of a simd loop can call a function.
  enum class LaneUse {
    /// It never moves the stack pointer, or never returns after that.
    Directly,
    /// It moves the pointer, which the lanes share. But it only computes, so a
    /// copy with frames of another kind will do.
    ThroughCopy,
    Never,
  };
  LaneUse laneUseOf(std::string_view function);

  std::vector<std::string_view> allFunctions() {
    return archives.allFunctions();
  }

private:
  using Test = std::function<bool(const Definition &)>;

  /// Whether the function, or what it calls by name, passes `isWanted`. Only
  /// functions that pass `isFollowed` count.
  bool reaches(std::string_view function, const Test &isFollowed,
               const Test &isWanted);
  const LibraryStack &measure(const Definition &function);

  Archives archives;
  std::map<const Definition *, LibraryStack> stacks;
  /// The calls that are being measured, and those of them that recurse.
  std::set<const Definition *> open, recursive;
  std::map<std::string, LaneUse, std::less<>> laneUses;
};

} // namespace warpstack::gcc::nvptx
