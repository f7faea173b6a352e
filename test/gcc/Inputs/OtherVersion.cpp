// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A plugin that starts the one named by its first argument, and tells it that
// the compiler is another release.
#include <dlfcn.h>

struct Argument {
  const char *key, *value;
};
struct Plugin {
  const char *baseName, *fullName;
  int count;
  Argument *arguments;
};
struct Version {
  const char *release, *date, *phase, *revision, *configuration;
};

int plugin_is_GPL_compatible;

extern "C" int plugin_init(Plugin *plugin, Version *version) {
  void *library = dlopen(plugin->arguments[0].value, RTLD_NOW);
  auto *start = (decltype(&plugin_init))dlsym(library, "plugin_init");
  Version other = *version;
  other.release = "99.1.0";
  return start(plugin, &other);
}
