// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

struct function;
union tree_node;

namespace warpstack::gcc {

/// Moves Fortran's automatic arrays and array temporaries from the heap to the
/// stack. Gives GCC's TODO flags.
unsigned moveFortranArrays(function *body);

bool isWrittenInFortran(tree_node *function);

} // namespace warpstack::gcc
