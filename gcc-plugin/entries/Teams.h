// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// libgomp's device code keeps the number of teams and the default number of
// threads in global variables, which each launch overwrites. So that launches
// may overlap, each target has routines that keep them with the team.
#pragma once

#include "gcc-plugin/core/StandIns.h"
#include "gcc-plugin/core/Unit.h"

namespace warpstack::gcc {

// libgomp takes OpenMP's control variables from the thread's task, if it has
// one, and other threads inherit them. So the team's first thread gets a task.
constexpr char OwnControlsSymbol[] = "__warpstack_teams_own_controls";
/// Takes the task away again, before libgomp would free it.
constexpr char LeaveControlsSymbol[] = "__warpstack_teams_leave_controls";

// Where libgomp's record of a thread points to its task, and where a task has
// the default number of threads and their limit.
constexpr uint64_t ThreadTaskOffset = 88;
constexpr uint64_t TaskThreadsOffset = 152;
constexpr uint64_t TaskThreadLimitOffset = TaskThreadsOffset + 20;
constexpr uint64_t TaskBytes = 216;

/// Where a kernel keeps that task.
enum class Controls {
  /// The kernel does not read the variables that differ between launches.
  Unneeded,
  InTeamMemory,
  /// The heap is slow, but a task reduction outside a parallel region makes
  /// libgomp free the task.
  OnHeap,
};

/// `callees` are the functions of other units that the kernel reaches.
Controls chooseControls(const Unit &unit, const std::set<std::string> &callees);

} // namespace warpstack::gcc
