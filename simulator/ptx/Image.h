// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "core/Symbolizer.h"

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace gpusim::ptx {

class ImageError : public std::runtime_error {
public:
  enum Kind { Malformed, WrongArchitecture, InvalidPtx, Unlinkable };

  ImageError(Kind kind, const std::string &message)
      : std::runtime_error(message), kind(kind) {}

  Kind kind;
};

/// What ptxas recorded about a function.
struct FunctionInfo {
  uint64_t frameBytes = 0;
  std::optional<unsigned> registers;
  /// For a kernel: whether the tools could add up the frames of its calls.
  std::optional<bool> hasKnownStack;
  /// For a kernel, by the parameter's number.
  std::map<unsigned, uint64_t> parameterOffsets;
};

/// The contents of something that a driver can load.
struct Image {
  /// What leads from a cubin's PTX to the source.
  struct DebugLines {
    const Symbolizer &symbolizer;
    std::shared_ptr<const CubinLines> tables;
    /// The one that has the text.
    std::string section;
  };

  struct Text {
    std::string ptx;
    /// It came from a cubin, in which `functions` lists all that ptxas kept.
    bool assembled = false;
    std::shared_ptr<const DebugLines> debugLines{};
  };

  std::vector<Text> texts;
  std::map<std::string, FunctionInfo, std::less<>> functions;
  /// nvlink has resolved the references that matter, and dropped dead code
  /// whose text may still be here.
  bool linked = false;

  /// Adds PTX text, a cubin that carries its PTX, or a fat binary of either,
  /// for a device of the given architecture. `size` may be `unknownSize`.
  /// Throws ImageError.
  void add(const void *data, size_t size, unsigned architecture);

  static constexpr size_t unknownSize = PTRDIFF_MAX;
};

} // namespace gpusim::ptx
