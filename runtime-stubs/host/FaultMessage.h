// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the user reads when a kernel has filled its fault record.
#pragma once

#include "entry-abi/LaunchBlock.h"
#include "runtime-stubs/host/Result.h"

#include <string>

namespace warpstack {

/// A C++ symbol as its source has it. Any other is unchanged.
std::string demangle(const std::string &symbol);

Failure describeFault(const abi::FaultRecord &record,
                      const std::string &kernel);

/// Prints the error on stderr, once however often the same one comes, and
/// saves the statistics, since the caller's caller may abort.
void printError(const Failure &error);

} // namespace warpstack
