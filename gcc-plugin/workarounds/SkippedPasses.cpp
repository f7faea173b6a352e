// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Passes of GCC's own that suit only the host.
#include "gcc-plugin/workarounds/Passes.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {
namespace {

void skipPass(const char *plugin, opt_pass_type type, const char *name) {
  register_callback(
      plugin, PLUGIN_OVERRIDE_GATE,
      [](void *runs, void *skipped) {
        if (current_pass->name && std::string_view(current_pass->name) ==
                                      static_cast<char *>(skipped))
          *static_cast<bool *>(runs) = false;
      },
      const_cast<char *>(name));
  // GCC refuses to put a pass beside one that it does not have.
  addPass(
      plugin, PASS_POS_INSERT_BEFORE, name,
      new FunctionPass(type, "*warpstack-skip", [](function *) { return 0U; }));
}

} // namespace

// It crashes on a structure that the device returns in memory and the host, for
// which the function was lowered, in registers.
void skipNamedReturnValues(const char *plugin) {
  skipPass(plugin, GIMPLE_PASS, "nrv");
}

// The host's options put a function's unlikely blocks in another section, and a
// branch on amdgcn reaches only 128 KiB.
void skipColdSections(const char *plugin) {
  skipPass(plugin, RTL_PASS, "bbpart");
}

} // namespace warpstack::gcc
