// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

struct function;

namespace warpstack::gcc {

/// Moves Fortran's automatic arrays and array temporaries from the heap to the
/// stack. Gives GCC's TODO flags.
unsigned moveFortranArrays(function *body);

} // namespace warpstack::gcc
