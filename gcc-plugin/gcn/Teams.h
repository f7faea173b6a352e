// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Joins a program to runtime-stubs/device/gcc/amdgcn/Teams.cpp, which lets a
// workgroup run several teams in turn, and launches overlap.
#pragma once

#include "gcc-plugin/entries/Teams.h"
#include "gcc-plugin/gcn/Function.h"

namespace warpstack::gcc::gcn {

/// Calls of these go to routines whose names have TeamsPrefix in front.
constexpr std::string_view TeamsFunctions[] = {
    "GOMP_teams4", "omp_get_num_teams", "omp_get_num_teams_",
    "omp_get_team_num", "omp_get_team_num_"};

/// A word that says how far the team's task, and the red zone's top, is below
/// the wave's record.
constexpr char TaskDistanceSymbol[] = "__warpstack_teams_task_distance";

/// Makes the workgroup the only team, until it meets a teams construct. Needs
/// one active lane, and changes v4 and v5.
std::string startAsOneTeam();

void giveControls(Function &kernel, Controls controls);

/// All that libgomp's teams.o defines, so that its own callers get ours too.
std::string replaceTeamsFunctions();

} // namespace warpstack::gcc::gcn
