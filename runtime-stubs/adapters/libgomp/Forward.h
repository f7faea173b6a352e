// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// For a library that stands in for one of libgomp's plugins.
#pragma once

#include "runtime-stubs/adapters/libgomp/Libgomp.h"

#include <string>

// libgomp's services to its plugins.
extern "C" {
[[noreturn]] void GOMP_PLUGIN_fatal(const char *format, ...);
void GOMP_PLUGIN_error(const char *format, ...);
/// Null unless the thread has used OpenACC.
void *GOMP_PLUGIN_acc_thread();
}

namespace warpstack::gomp {

/// By its name alone dlopen would find the stand-in. A plugin is installed
/// beside the libgomp that it belongs to.
inline std::string besideLibgomp(const char *name) {
  Dl_info libgomp = {};
  dladdr(findInLibgomp("GOMP_PLUGIN_fatal"), &libgomp);
  std::string path = libgomp.dli_fname ? libgomp.dli_fname : "";
  return path.substr(0, path.rfind('/') + 1) + name;
}

/// The stock plugin's GOMP_OFFLOAD_`name`. The first call loads the plugin.
/// It is fatal if that is missing, or speaks another version of the interface.
/// Each stand-in defines this.
void *findStockFunction(const char *name);

} // namespace warpstack::gomp

/// In a function that has the stock one's signature, the stock one.
#define WARPSTACK_STOCK(name)                                                  \
  ([] {                                                                        \
    static auto *function = reinterpret_cast<decltype(&GOMP_OFFLOAD_##name)>(  \
        warpstack::gomp::findStockFunction(#name));                            \
    return function;                                                           \
  }())

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WARPSTACK_FORWARD(Returned, name, parameters, arguments)               \
  extern "C"                                                                   \
      [[gnu::visibility("default")]] Returned GOMP_OFFLOAD_##name parameters { \
    return WARPSTACK_STOCK(name) arguments;                                    \
  }
// NOLINTEND(bugprone-macro-parentheses)
