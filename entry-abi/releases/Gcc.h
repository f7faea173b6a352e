// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// How the supported releases of GCC differ, other than in their faults and in
// their headers for plugins.
#pragma once

namespace warpstack::releases {

/// Whether its default version of PTX is 7.0 or later.
constexpr bool gccWritesRecentPtx(unsigned release) { return release >= 15; }

/// Whether libgfortran for nvptx has I/O, whose frames are the libraries'
/// deepest.
constexpr bool gccHasNvptxFortranIo(unsigned release) { return release >= 15; }

/// Whether a device has control variables of its own, such as the number of
/// teams.
constexpr bool gccHasDeviceControls(unsigned release) { return release >= 13; }

/// What libgomp's record of a task has gained, in front of its control
/// variables.
constexpr unsigned gccTaskGrowth(unsigned release) {
  return release >= 13 ? 8 : 0;
}

/// Whether a kernel for amdgcn has its stacks in global memory. Before that
/// they were in the private segment, and other registers held its arguments and
/// a function's result.
constexpr bool gccHasGlobalAmdStacks(unsigned release) { return release >= 13; }

/// Whether `_fini_array` on amdgcn first calls this, for the destructors that
/// were registered as the program ran.
constexpr bool gccHasAmdFinalizer(unsigned release) { return release >= 15; }
constexpr char GccAmdFinalizer[] = "__GCC_offload___cxa_finalize";

/// Where group memory has the address of the free part of the team's arena.
constexpr unsigned gccAmdArenaOffset(unsigned release) {
  return release >= 15 ? 32 : 24;
}

} // namespace warpstack::releases
