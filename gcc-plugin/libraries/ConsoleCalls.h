// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The calls of newlib's printf and its kin, which need nothing of ours.
#pragma once

#include <string_view>

namespace warpstack::gcc {

constexpr std::string_view ConsoleFunctions[] = {"printf", "putchar", "puts",
                                                 "vprintf"};

/// Spells each constant format as the target knows it. Gives whether every call
/// then has glibc's text and result.
bool respellConsoleCalls();

} // namespace warpstack::gcc
