// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The routines that say why a wave cannot go on. None returns.
#pragma once

#include "gcc-plugin/gcn/Convention.h"

namespace warpstack::gcc::gcn {

/// Every wave of the launch comes to one of these two, with no stack.
constexpr char NoRuntimeSymbol[] = "__warpstack_no_runtime";
/// Takes the launch block in s[30:31], and the fault's kind, needed and
/// available in s32, s33 and s34.
constexpr char RefuseLaunchSymbol[] = "__warpstack_refuse_launch";

/// Also defines OverflowSymbol.
/// Sets the stack pointer to the top part of the slice's red zone.
std::string moveToReportStack(const Target &target);

std::string writeReports(const Target &target);

} // namespace warpstack::gcc::gcn
