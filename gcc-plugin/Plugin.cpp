// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The plugin's entry point: checks the compiler and registers the passes.
#include "entry-abi/workarounds/All.h"
#include "gcc-plugin/Pipeline.h"

#include "gcc-plugin/core/Gcc.h"

#include "plugin-version.h"

namespace warpstack::gcc {
namespace {

/// GCC's own test also compares the configure lines, which differ between the
/// host compiler, whose headers we have, and an offload compiler.
bool checkCompiler(const plugin_gcc_version &running) {
  if (!checkRelease(running.basever, gcc_version.basever))
    return false;
  std::string_view configuration = running.configuration_arguments;
  if (std::string_view(lang_hooks.name) == "GNU GIMPLE" &&
      (configuration.find("--target=nvptx-none") != configuration.npos ||
       configuration.find("--target=amdgcn-amdhsa") != configuration.npos))
    return true;
  error("warpstack: this plugin runs in the offload compiler for nvptx or "
        "amdgcn; load it with %<-foffload-options=-fplugin=FILE%>");
  return false;
}

} // namespace
} // namespace warpstack::gcc

#pragma GCC visibility push(default)

/// The licence, Apache 2.0, is compatible with version 3 of the GPL.
int plugin_is_GPL_compatible;

int plugin_init(plugin_name_args *plugin, plugin_gcc_version *version) {
  using namespace warpstack::gcc;
  if (!checkCompiler(*version))
    return 1;
  if (auto mistake = warpstack::workarounds::checkSwitch()) {
    error("warpstack: %s", mistake->c_str());
    return 1;
  }
  // Callbacks refer to it.
  static std::optional<Options> options = readOptions(*plugin);
  if (!options)
    return 1;
  static plugin_info description = {
      WARPSTACK_VERSION, "Checked and sized soft stacks. Options: abi=1 keeps "
                         "GCC's entry; library builds a device archive; "
                         "usual-libraries says that the link has no others."};
  register_callback(plugin->base_name, PLUGIN_INFO, nullptr, &description);
  options->release = GCCPLUGIN_VERSION_MAJOR;
  registerPasses(plugin->base_name, *options);
  return 0;
}

#pragma GCC visibility pop
