// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// setjmp and longjmp, as entry-abi/Jumps.h describes them.
#pragma once

struct function;

namespace warpstack::gcc {

/// On the symbol table: finds the functions that a jump may leave.
void markJumpingFunctions();

/// A pass for just after inlining, before anything relies on a call's not
/// returning.
unsigned lowerJumps(function *body);

} // namespace warpstack::gcc
