// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The pass `nrv` crashes on a structure that the device returns in memory and
// the host, for which the function was lowered, in registers.
#include "gcc-plugin/workarounds/Passes.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {

void skipNamedReturnValues(const char *plugin) {
  register_callback(
      plugin, PLUGIN_OVERRIDE_GATE,
      [](void *runs, void *) {
        if (current_pass->name && std::string_view(current_pass->name) == "nrv")
          *static_cast<bool *>(runs) = false;
      },
      nullptr);
  // GCC refuses to put a pass beside one that it does not have.
  addPass(plugin, PASS_POS_INSERT_BEFORE, "nrv",
          new FunctionPass(GIMPLE_PASS, "*warpstack-results",
                           [](function *) { return 0U; }));
}

} // namespace warpstack::gcc
