// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/entries/Teams.h"

#include "gcc-plugin/frames/UnitCalls.h"

#include <algorithm>

namespace warpstack::gcc {
namespace {

bool readsControls(const std::string &function) {
  for (const char *reader : {"GOMP_parallel", "omp_get_max_threads",
                             "omp_get_thread_limit", "omp_get_num_procs"})
    if (function.starts_with(reader))
      return true;
  return false;
}

bool mayStartTaskReduction(std::string_view function) {
  for (const char *ending :
       {"GOMP_taskgroup_reduction_register", "GOMP_taskloop",
        "GOMP_taskloop_ull", "GOMP_loop_start", "GOMP_loop_ull_start",
        "GOMP_loop_ordered_start", "GOMP_loop_ull_ordered_start",
        "GOMP_loop_doacross_start", "GOMP_loop_ull_doacross_start",
        "GOMP_sections2_start", "GOMP_scope_start"})
    if (function.ends_with(ending))
      return true;
  return false;
}

} // namespace

Controls chooseControls(const Unit &unit,
                        const std::set<std::string> &callees) {
  // The program's own device archives may hold any construct.
  if (callsUsersLibrary(unit, callees))
    return Controls::OnHeap;
  if (std::ranges::none_of(callees, readsControls))
    return Controls::Unneeded;
  return std::ranges::any_of(callees, mayStartTaskReduction)
             ? Controls::OnHeap
             : Controls::InTeamMemory;
}

} // namespace warpstack::gcc
