// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/Teams.h"

#include "gcc-plugin/UnitCalls.h"

#include <algorithm>

namespace warpstack::gcc {

bool needsOwnControls(const Unit &unit, const std::set<std::string> &callees) {
  return std::ranges::any_of(callees, [&](const std::string &name) {
    for (const char *reader : {"GOMP_parallel", "omp_get_max_threads",
                               "omp_get_thread_limit", "omp_get_num_procs"})
      if (name.starts_with(reader))
        return true;
    return unit.foreignFunctions.contains(name) && !callsFileLibrary({name});
  });
}

} // namespace warpstack::gcc
