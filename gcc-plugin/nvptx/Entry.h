// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The entry of an OpenMP kernel, which finds each warp's stack.
#pragma once

#include "gcc-plugin/nvptx/Function.h"

namespace warpstack::gcc::nvptx {

/// `armGuards`: the kernel may reach a guard of the hardware stack.
std::string writeEntry(const Function &kernel, uint16_t abiVersion,
                       bool armGuards);

} // namespace warpstack::gcc::nvptx
