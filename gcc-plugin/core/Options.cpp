// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/core/Options.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {
namespace {

bool readArgument(const char *plugin, const plugin_argument &argument,
                  Options &options) {
  std::string_view key = argument.key;
  if (key == "library" && !argument.value) {
    options.library = true;
    return true;
  }
  if (key == "usual-libraries" && !argument.value) {
    options.hasUsualLibraries = true;
    return true;
  }
  if (key != "abi") {
    error("unknown option %<-fplugin-arg-%s-%s%s%s%>; the options are "
          "%<abi=VERSION%>, %<library%> and %<usual-libraries%>",
          plugin, argument.key, argument.value ? "=" : "",
          argument.value ? argument.value : "");
    return false;
  }
  const char *value = argument.value ? argument.value : "";
  for (uint16_t version : {abi::UntaggedVersion, abi::CurrentVersion}) {
    if (value == std::to_string(version)) {
      options.abiVersion = version;
      return true;
    }
  }
  error("%<-fplugin-arg-%s-abi%> must be %d or %d, not %qs", plugin,
        abi::UntaggedVersion, abi::CurrentVersion, value);
  return false;
}

/// GCC keeps PREFIX/libexec/gcc/... and PREFIX/lib/gcc/... in step.
std::string findLibraries(const std::string &compilerFolder) {
  constexpr std::string_view Programs = "/libexec/";
  size_t at = compilerFolder.rfind(Programs);
  if (at != std::string::npos)
    for (const char *libraries : {"/lib/", "/lib64/"}) {
      std::string folder =
          std::string(compilerFolder).replace(at, Programs.size(), libraries);
      if (access((folder + "/libgcc.a").c_str(), F_OK) == 0)
        return folder;
    }
  return compilerFolder;
}

/// Goes by the options' text, since their numbers differ between targets.
void readCommandLine(Options &options) {
  for (unsigned index = 0; index < save_decoded_options_count; ++index) {
    std::string_view text =
        save_decoded_options[index].orig_option_with_args_text;
    if (index == 0)
      options.libraryFolder =
          findLibraries(std::string(text.substr(0, text.rfind('/'))));
    if (text.starts_with("-mptx="))
      options.ptxVersion = text.substr(text.find('=') + 1);
    if (text.starts_with("-march="))
      options.processor = text.substr(text.find('=') + 1);
    options.openMp |= text == "-mgomp";
    options.remarks |= text.starts_with("-fopt-info");
  }
}

} // namespace

std::optional<Options> readOptions(const plugin_name_args &plugin) {
  Options options;
  bool understood = true;
  for (int index = 0; index < plugin.argc; ++index)
    understood &= readArgument(plugin.base_name, plugin.argv[index], options);
  if (!understood)
    return std::nullopt;
  readCommandLine(options);
  std::string_view path = plugin.full_name;
  options.pluginFolder = path.substr(0, path.rfind('/'));
  return options;
}

} // namespace warpstack::gcc
