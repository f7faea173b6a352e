// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// libgomp's device code keeps the number of teams and the default number of
// threads in global variables, which each launch overwrites. So that launches
// may overlap, each target has routines that keep them with the team.
#pragma once

#include "gcc-plugin/Unit.h"

namespace warpstack::gcc {

/// Put before the name of a function of libgomp, it names our routine.
constexpr char TeamsPrefix[] = "__warpstack_teams_";

/// Gives the team's first thread its own copy of OpenMP's control variables,
/// which the other threads inherit.
constexpr char OwnControlsSymbol[] = "__warpstack_teams_own_controls";

/// Whether a kernel that reaches these functions of other units needs it.
bool needsOwnControls(const Unit &unit, const std::set<std::string> &callees);

} // namespace warpstack::gcc
