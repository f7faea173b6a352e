// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Which of a function's heap blocks could be on its stack, and when each part
// of that stack can be given back.
#pragma once

#include <map>
#include <set>

struct function;
struct gimple;

namespace warpstack::gcc {

struct StackEvents {
  /// The calls to malloc that are to move.
  std::set<gimple *> arrays;
  /// For each free or stack_restore, the malloc or stack_save that it undoes,
  /// or null if that is not known.
  std::map<gimple *, gimple *> released;
};

/// For each free of an array: the array from which the stack can be cut back
/// there, or null while something above it is still in use.
using Lifetimes = std::map<gimple *, gimple *>;

/// Removes from `events` the arrays that must stay on the heap.
Lifetimes findLifetimes(function *body, StackEvents &events);

} // namespace warpstack::gcc
