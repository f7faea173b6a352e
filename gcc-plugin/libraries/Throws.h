// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

struct function;

namespace warpstack::gcc {

/// Replaces the calls by which the C++ headers report failure. Gives GCC's TODO
/// flags.
unsigned abortInsteadOfThrowing(function *body);

} // namespace warpstack::gcc
