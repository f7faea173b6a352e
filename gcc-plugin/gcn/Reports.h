// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The routines that say why a wave cannot go on. None returns.
#pragma once

#include "gcc-plugin/core/Options.h"

namespace warpstack::gcc::gcn {

/// Gives the address of the wave's abi::GcnWave, as a C function would.
constexpr char WaveSymbol[] = "__warpstack_wave";

/// Takes the stack's base in s[24:25], its size in s26, the reserved bytes in
/// s28 and the launch block in s[30:31], and does what is left of an entry.
constexpr char AdoptStackSymbol[] = "__warpstack_adopt_stack";

/// Every wave of the launch comes to one of these two, with no stack.
constexpr char NoRuntimeSymbol[] = "__warpstack_no_runtime";
/// Takes the launch block in s[30:31], and the fault's kind, needed and
/// available in s32, s33 and s34.
constexpr char RefuseLaunchSymbol[] = "__warpstack_refuse_launch";

/// Also defines OverflowSymbol.
std::string writeReports(const Options &options);

} // namespace warpstack::gcc::gcn
