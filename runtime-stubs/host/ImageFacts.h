// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the runtime learns from an image, because the driver does not tell.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

namespace warpstack {

struct KernelFacts {
  /// Its calls have no cycle, so the driver sizes its hardware stack itself.
  bool hasStaticStack = false;
  /// Otherwise, if it is known: that of its deepest calls, with each function
  /// counted once.
  uint64_t callStackBytes = 0;
  /// At least that of one trip round any cycle, and the largest frame in one.
  uint64_t cycleBytes = 0;
  uint64_t cycleFrameBytes = 0;
  /// Empty unless an argument is aligned to more than 16. Zero for an argument
  /// that is aligned to its size.
  std::vector<uint32_t> argumentAlignments;
  /// The image lacks these symbols. NVIDIA's sanitizer reports each that the
  /// driver is asked for in vain.
  bool lacksTags = false;
  bool lacksFilesMark = false;
};

struct ImageFacts {
  KernelFacts of(const std::string &kernel) const {
    auto known = kernels.find(kernel);
    return known == kernels.end() ? KernelFacts() : known->second;
  }

  std::unordered_map<std::string, KernelFacts> kernels;
};

} // namespace warpstack
