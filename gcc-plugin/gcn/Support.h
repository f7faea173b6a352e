// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The routines that entries and checks call, written once for each program.
#pragma once

#include "gcc-plugin/core/Options.h"

namespace warpstack::gcc::gcn {

/// These take the reserved bytes in s28, set up the registers of Layout.h, and
/// give the stack's base in s[24:25]. They need no stack, and change only
/// registers that any function may.
constexpr char EnterLaunchSymbol[] = "__warpstack_enter";
constexpr char EnterPrivateSymbol[] = "__warpstack_enter_private";

/// Takes the missing bytes in vcc and the site in s[26:27]. Never returns.
constexpr char OverflowSymbol[] = "__warpstack_overflow";

std::string writeSupport(const Options &options);

} // namespace warpstack::gcc::gcn
