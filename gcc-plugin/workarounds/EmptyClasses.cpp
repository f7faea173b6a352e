// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The host's ABI gives an empty class no place in a call, and its compiler says
// so in the type. Only parts of the back ends heed that. For nvptx a function
// is declared as returning through memory, and then returns in a register. For
// amdgcn, va_arg skips an argument that was never stored.
#include "gcc-plugin/workarounds/Passes.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {
namespace {

void treatAsFilled(tree type) {
  TYPE_EMPTY_P(type) = false;
  for (type = TYPE_MAIN_VARIANT(type); type; type = TYPE_NEXT_VARIANT(type))
    TYPE_EMPTY_P(type) = false;
}

} // namespace

unsigned passEmptyClassesAsOthers(function *body) {
  treatAsFilled(TREE_TYPE(DECL_RESULT(body->decl)));
  for (tree parameter = DECL_ARGUMENTS(body->decl); parameter;
       parameter = DECL_CHAIN(parameter))
    treatAsFilled(TREE_TYPE(parameter));
  for (gimple *call : statementsOf(body)) {
    if (!is_gimple_call(call) || gimple_call_internal_p(call))
      continue;
    treatAsFilled(TREE_TYPE(gimple_call_fntype(call)));
    for (unsigned index = 0; index < gimple_call_num_args(call); ++index)
      treatAsFilled(TREE_TYPE(gimple_call_arg(call, index)));
  }
  return 0;
}

} // namespace warpstack::gcc
