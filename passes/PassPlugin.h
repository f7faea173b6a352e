// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// LLVM's header for pass plugins, wherever this release keeps it.
#pragma once

#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif
