// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The Fortran front end declares an intrinsic's library function with the
// intrinsic's own arguments, and then passes more, as for MATMUL. The nvptx
// back end drops those. It also passes lengths of 64 bits where CSHIFT and its
// kin take 32. PTX refuses a call that does not match its callee.
#include "gcc-plugin/workarounds/Passes.h"

#include "gcc-plugin/nvptx/libraries/Libraries.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {
namespace {

std::optional<nvptx::Libraries> libraries;

void declareAsCalled(gcall *call) {
  std::vector<tree> parameters(gimple_call_num_args(call));
  for (unsigned index = 0; index < parameters.size(); ++index)
    parameters[index] = TREE_TYPE(gimple_call_arg(call, index));
  tree type = build_function_type_array(TREE_TYPE(gimple_call_fntype(call)),
                                        parameters.size(), parameters.data());
  gimple_call_set_fntype(call, type);
  TREE_TYPE(gimple_call_fndecl(call)) = type;
}

/// Returns whether it changed any.
bool narrowArguments(gcall *call, const std::vector<unsigned> &parameterBits) {
  bool changed = false;
  for (unsigned index = 0; index < parameterBits.size(); ++index) {
    tree argument = gimple_call_arg(call, index);
    if (parameterBits[index] != 32 || !INTEGRAL_TYPE_P(TREE_TYPE(argument)) ||
        TYPE_PRECISION(TREE_TYPE(argument)) <= 32)
      continue;
    gimple_call_set_arg(
        call, index,
        computeBefore(call, integer_type_node, NOP_EXPR, argument));
    update_stmt(call);
    changed = true;
  }
  return changed;
}

/// How many arguments the library's MAXLOC or MINLOC of one row of characters
/// takes, or 0 for another function.
unsigned countLocationParameters(std::string_view name) {
  for (std::string_view stem : {"maxloc2_", "minloc2_"})
    for (std::string_view mask : {"", "m", "s"})
      if (name.starts_with("_gfortran_" + std::string(mask) +
                           std::string(stem)))
        return 3 + mask.size();
  return 0;
}

/// The same function of the library, with no mask.
tree declareWithoutMask(const std::string &name, tree type) {
  constexpr std::string_view Library = "_gfortran_";
  return build_fn_decl(
      (std::string(Library) + name.substr(Library.size() + 1)).c_str(), type);
}

//   result = unmasked * (!mask || *mask);
void applyScalarMask(gcall *call, tree mask) {
  tree result = gimple_call_lhs(call);
  tree type = TREE_TYPE(result);
  tree pointer = build_pointer_type(char_type_node);
  tree isGiven = computeBefore(call, boolean_type_node, NE_EXPR, mask,
                               build_zero_cst(TREE_TYPE(mask)));
  tree address = computeBefore(call, pointer, COND_EXPR, isGiven, mask,
                               build_string_literal(2, "\1"));
  tree truth = computeBefore(
      call, char_type_node,
      build2(MEM_REF, char_type_node, address, build_zero_cst(pointer)));
  tree factor = computeBefore(call, type, NOP_EXPR, truth);

  tree unmasked = make_ssa_name(type);
  tree masked = make_ssa_name(type);
  gimple_call_set_lhs(call, unmasked);
  gimple_stmt_iterator at = gsi_for_stmt(call);
  gsi_insert_after(&at,
                   gimple_build_assign(masked, MULT_EXPR, unmasked, factor),
                   GSI_NEW_STMT);
  gsi_insert_after(&at, gimple_build_assign(result, masked), GSI_NEW_STMT);
}

} // namespace

void useFortranLibraryIn(const std::string &libraryFolder) {
  libraries.emplace(libraryFolder);
}

unsigned completeFortranDeclarations(function *body) {
  for (gimple *statement : statementsOf(body)) {
    std::string name = externalCalleeName(statement);
    if (!name.starts_with("_gfortran_"))
      continue;
    auto *call = as_a<gcall *>(statement);
    tree type = gimple_call_fntype(call);
    std::optional<nvptx::Signature> defined = libraries->signatureOf(name);
    if (stdarg_p(type) || !defined ||
        defined->parameterBits.size() != gimple_call_num_args(call))
      continue;
    if (narrowArguments(call, defined->parameterBits) ||
        type_num_arguments(type) != int(gimple_call_num_args(call)))
      declareAsCalled(call);
  }
  return 0;
}

// The front end means to leave DIM out, but passes it second unless it was
// given by name. And the library's functions for a scalar mask never read that,
// and swap their other arguments.
unsigned correctLocationCalls(function *body) {
  bool changed = false;
  for (gimple *old : statementsOf(body)) {
    std::string name = externalCalleeName(old);
    unsigned wanted = countLocationParameters(name);
    if (!wanted)
      continue;
    auto_vec<tree> arguments;
    for (unsigned index = 0; index < gimple_call_num_args(old); ++index)
      arguments.safe_push(gimple_call_arg(old, index));
    if (arguments.length() == wanted + 1)
      arguments.ordered_remove(1);
    tree callee = gimple_call_fndecl(old);
    tree scalarMask = NULL_TREE;
    if (name.starts_with("_gfortran_s") && arguments.length() == wanted) {
      callee = declareWithoutMask(name, TREE_TYPE(callee));
      scalarMask = arguments[1];
      arguments.ordered_remove(1);
    }
    gcall *call = gimple_build_call_vec(callee, arguments);
    gimple_call_set_lhs(call, gimple_call_lhs(old));
    gimple_move_vops(call, old);
    declareAsCalled(call);
    gimple_stmt_iterator place = gsi_for_stmt(old);
    gsi_replace(&place, call, /*update_eh_info=*/true);
    if (scalarMask && gimple_call_lhs(call))
      applyScalarMask(call, scalarMask);
    changed = true;
  }
  return changed ? finishChangingCalls(body) : 0;
}

} // namespace warpstack::gcc
