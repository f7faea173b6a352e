// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The Fortran front end declares an intrinsic's library function with the
// intrinsic's own arguments, and then passes more, as for MATMUL. The nvptx
// back end drops those, and PTX refuses a call that does not match its callee.
#include "gcc-plugin/Passes.h"

#include "gcc-plugin/Gcc.h"

namespace warpstack::gcc {
namespace {

bool passesUndeclaredArguments(const gimple *statement) {
  if (!externalCalleeName(statement).starts_with("_gfortran_"))
    return false;
  tree type = gimple_call_fntype(statement);
  return prototype_p(type) && !stdarg_p(type) &&
         type_num_arguments(type) <
             static_cast<int>(gimple_call_num_args(statement));
}

void declareAsCalled(gcall *call) {
  std::vector<tree> parameters(gimple_call_num_args(call));
  for (unsigned index = 0; index < parameters.size(); ++index)
    parameters[index] = TREE_TYPE(gimple_call_arg(call, index));
  tree type = build_function_type_array(TREE_TYPE(gimple_call_fntype(call)),
                                        parameters.size(), parameters.data());
  gimple_call_set_fntype(call, type);
  TREE_TYPE(gimple_call_fndecl(call)) = type;
}

} // namespace

unsigned completeFortranDeclarations(function *body) {
  for (gimple *statement : statementsOf(body))
    if (passesUndeclaredArguments(statement))
      declareAsCalled(as_a<gcall *>(statement));
  return 0;
}

} // namespace warpstack::gcc
