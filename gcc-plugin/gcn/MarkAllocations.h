// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

struct function;

namespace warpstack::gcc {

/// Marks the place where each alloca is to be checked. Gives GCC's TODO flags.
unsigned markAllocations(function *body);

} // namespace warpstack::gcc
