// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The entry of an OpenMP kernel, which finds each warp's stack.
#pragma once

#include "entry-abi/Tag.h"
#include "gcc-plugin/nvptx/ptx/Function.h"

namespace warpstack::gcc::nvptx {

/// `tag` describes the kernel, even in a version that does not emit it.
std::string writeEntry(const Function &kernel, const Options &options,
                       const abi::Tag &tag);

} // namespace warpstack::gcc::nvptx
