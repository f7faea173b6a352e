// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// On nvptx, newlib's `exit` ends only its own thread, for which the team then
// waits. libgfortran knows that, and so aborts for every STOP.
#include "gcc-plugin/workarounds/Passes.h"

#include "gcc-plugin/core/StandIns.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {
namespace {

constexpr std::string_view Endings[] = {"exit",
                                        "_exit",
                                        "_Exit",
                                        "_gfortran_exit_i4",
                                        "_gfortran_exit_i8",
                                        "_gfortran_stop_numeric",
                                        "_gfortran_stop_string",
                                        "_gfortran_error_stop_numeric",
                                        "_gfortran_error_stop_string"};

} // namespace

void redirectEndings() { redirectFunctions(Endings, EndingPrefix); }

unsigned abortInsteadOfExiting(function *body) {
  constexpr char Format[] = "warpstack: device code called exit(%d), whose "
                            "status only an OpenMP region can pass on\n";
  bool changed = false;
  for (gimple *statement : statementsOf(body)) {
    if (externalCalleeName(statement) != "exit" ||
        gimple_call_num_args(statement) != 1)
      continue;
    insertBefore(statement,
                 buildCall(BUILT_IN_PRINTF,
                           build_string_literal(sizeof Format, Format),
                           gimple_call_arg(statement, 0)));
    replaceWithAbort(statement);
    changed = true;
  }
  return changed ? finishChangingCalls(body) : 0;
}

} // namespace warpstack::gcc
