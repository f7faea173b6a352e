// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lets a workgroup run several teams in turn, so that a runtime may launch
// fewer workgroups than a region has teams. libgomp 12 does that only on nvptx.
#pragma once

#include "gcc-plugin/entries/Teams.h"
#include "gcc-plugin/gcn/Function.h"

namespace warpstack::gcc::gcn {

/// Calls of these go to routines whose names have TeamsPrefix in front.
constexpr std::string_view TeamsFunctions[] = {
    "GOMP_teams4", "omp_get_num_teams", "omp_get_num_teams_",
    "omp_get_team_num", "omp_get_team_num_"};

/// Makes the workgroup the only team, until it meets a teams construct. Needs
/// one active lane, and changes v4 to v6.
std::string startAsOneTeam();

void giveControls(Function &kernel, Controls controls);

std::string writeTeamsFunctions();

} // namespace warpstack::gcc::gcn
