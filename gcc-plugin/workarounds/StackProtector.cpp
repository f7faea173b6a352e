// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The device's libraries cannot link -fstack-protector. The option travels with
// each function, so no flag of ours could undo it.
#include "gcc-plugin/workarounds/Passes.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {

unsigned removeStackProtector(function *body) {
  addAttribute(body->decl, "no_stack_protector");
  return 0;
}

} // namespace warpstack::gcc
