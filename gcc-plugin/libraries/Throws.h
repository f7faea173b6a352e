// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Device code cannot throw. It says what it would have thrown, and aborts.
#pragma once

struct function;

namespace warpstack::gcc {

/// A pass for before the optimizers, which then drop what makes the exception.
unsigned stopAtThrows(function *body);

/// A pass for after them, for the functions that the C++ headers throw with.
unsigned abortInsteadOfThrowing(function *body);

} // namespace warpstack::gcc
