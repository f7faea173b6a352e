// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What lets a kernel run beside the kernels of other host threads.
#pragma once

#include "gcc-plugin/entries/Teams.h"
#include "gcc-plugin/nvptx/libraries/Libraries.h"
#include "gcc-plugin/nvptx/ptx/Function.h"

namespace warpstack::gcc::nvptx {

/// Calls of these go to routines whose names have TeamsPrefix in front.
constexpr std::string_view TeamsFunctions[] = {"GOMP_teams4"};

/// Those routines, and all that libgomp's teams.o defines. So the linker leaves
/// that member out, and libgomp's own callers get ours too.
std::string writeTeamsFunctions(const Options &options);

/// For the entry: makes the block the only team, until a teams construct.
std::string startAsOneTeam();

void giveControls(Function &kernel, Controls controls);

/// One of `callees` that keeps state in global variables, as `strtok` does.
std::optional<std::string>
findStatefulCallee(const std::set<std::string> &callees, Libraries &libraries);

} // namespace warpstack::gcc::nvptx
