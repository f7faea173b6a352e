// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The functions of PTX text: who calls whom, and how parameters are aligned.
#pragma once

#include "runtime-stubs/host/cuda/image/CallGraph.h"

#include <string_view>
#include <unordered_map>

namespace warpstack::cuda {

/// Its names point into the text.
struct PtxOutline {
  /// Lines may end in NUL, as in a cubin. Functions of one name count as one.
  void add(std::string_view text);

  /// With no frames. The first stands for every call through a pointer.
  std::vector<CallNode> calls = {{0, {}, /*isPointer=*/true}};
  std::unordered_map<std::string_view, size_t> functions;
  /// By kernel, what each parameter's `.align` says, or zero.
  std::unordered_map<std::string_view, std::vector<uint32_t>> alignments;
};

} // namespace warpstack::cuda
