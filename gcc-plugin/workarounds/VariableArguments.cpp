// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The host's front end has made each va_list an array of one structure, which
// is passed by address. A device's is a pointer, and lives in that structure's
// first word.
#include "gcc-plugin/workarounds/Passes.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {
namespace {

/// newlib's functions whose last parameter is a va_list.
constexpr std::string_view ListTakers[] = {"vasprintf", "vdprintf", "vprintf",
                                           "vsnprintf", "vsprintf", "vsscanf"};

tree nullListAddress() {
  return build_zero_cst(build_pointer_type(ptr_type_node));
}

bool passesListToNewlib(const gimple *statement) {
  return std::ranges::count(ListTakers, externalCalleeName(statement)) &&
         gimple_call_num_args(statement);
}

/// Replaces the call's last argument, a list's address, with the list.
void loadList(gimple *call) {
  unsigned last = gimple_call_num_args(call) - 1;
  tree address = gimple_call_arg(call, last);
  tree list = make_ssa_name(TREE_TYPE(address));
  gimple *load = gimple_build_assign(
      list, build2(MEM_REF, TREE_TYPE(list), address, nullListAddress()));
  gimple_set_vuse(load, gimple_vuse(call));
  insertBefore(call, load);
  gimple_call_set_arg(call, last, list);
  update_stmt(call);
}

} // namespace

unsigned retypeArgumentLists(function *body) {
  for (gimple *statement : statementsOf(body)) {
    // The type of this operand tells GCC what the list is.
    if (gimple_call_internal_p(statement, IFN_VA_ARG))
      gimple_call_set_arg(statement, 2, nullListAddress());
    else if (callsBuiltIn(statement, BUILT_IN_VA_COPY))
      loadList(statement);
  }
  return 0;
}

unsigned passArgumentListsByValue(function *body) {
  for (gimple *statement : statementsOf(body))
    if (passesListToNewlib(statement))
      loadList(statement);
  return 0;
}

} // namespace warpstack::gcc
