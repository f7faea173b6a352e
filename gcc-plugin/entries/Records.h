// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The device variables that describe a unit's kernels.
#pragma once

#include "entry-abi/Tag.h"
#include "gcc-plugin/frames/CallGraph.h"

#include <string>
#include <vector>

namespace warpstack::gcc {

struct Record {
  std::string symbol;
  std::string bytes;
};

/// The tag of a kernel that takes only its argument block.
abi::Tag plainTag();

/// The tag of an OpenMP kernel.
abi::Tag stackTag(const StackNeed &need, uint32_t reservedBytes);

Record tagRecord(const std::string &kernel, const abi::Tag &tag);
Record symbolTableRecord(const std::vector<std::string> &kernels);

} // namespace warpstack::gcc
