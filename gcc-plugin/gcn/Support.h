// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The routines that entries and checks call, written once for each program.
#pragma once

#include "gcc-plugin/gcn/Convention.h"

namespace warpstack::gcc::gcn {

/// These take the reserved bytes in s28, set up the limit and the wave's
/// record, and give the stack's base in s[24:25]. They need no stack, and
/// change only registers that any function may.
constexpr char EnterLaunchSymbol[] = "__warpstack_enter";
constexpr char EnterStockSymbol[] = "__warpstack_enter_stock";
/// Also takes the stack's base in s[24:25], its size in s26 and the launch
/// block in s[30:31].
constexpr char AdoptStackSymbol[] = "__warpstack_adopt_stack";

/// Gives the address of the wave's abi::GcnWave, as a C function would.
constexpr char WaveSymbol[] = "__warpstack_wave";

/// Takes the missing bytes in vcc and the site in s[26:27]. Never returns.
constexpr char OverflowSymbol[] = "__warpstack_overflow";

/// Goes to AdoptStackSymbol, for a stack that is not from a launch.
std::string adoptWithNoLaunch();
/// Ends the kernel with a message, unless a runtime has loaded the image.
std::string verifyHandshake();

std::string writeSupport(const Target &target);

} // namespace warpstack::gcc::gcn
