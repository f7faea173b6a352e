// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The distribution's nvptx plugin, which does all that the adapter does not.
#pragma once

#include "runtime-stubs/host/Result.h"

namespace warpstack::gomp {

/// Prints the error and ends the process, as libgomp does after its own.
[[noreturn]] void fail(const Failure &error);

/// Whether it is not installed, and no GPU or setting calls for it. The adapter
/// then stands for a plugin with no devices.
bool doesWithoutStockPlugin();

/// The stock plugin's GOMP_OFFLOAD_`name`. The first call loads the plugin.
/// It is fatal if that is missing, or speaks another version of the interface.
void *findStockFunction(const char *name);

} // namespace warpstack::gomp

/// In a function that has the stock one's signature, the stock one.
#define WARPSTACK_STOCK(name)                                                  \
  ([] {                                                                        \
    static auto *function = reinterpret_cast<decltype(&GOMP_OFFLOAD_##name)>(  \
        warpstack::gomp::findStockFunction(#name));                            \
    return function;                                                           \
  }())
