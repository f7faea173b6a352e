// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// `ompdevlow` moves a variable into the lane's record by rewriting its uses. It
// misses an address in a PHI or under a MEM_REF, and GCC then crashes.
#pragma once

struct function;

namespace warpstack::gcc {

/// Computes each such address of a local variable in a statement of its own.
/// Later passes put back those that have not moved.
void exposeAddresses(function *body);

} // namespace warpstack::gcc
