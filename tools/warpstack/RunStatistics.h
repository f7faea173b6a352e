// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Gathers the counters of the simulator and the runtime into one file.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace warpstack {

/// Runs the command, then writes one flat JSON object to `path` however the
/// command ended. The counters of its processes are summed, except peaks.
/// Returns the status as waitpid gives it.
llvm::Expected<int> runWithStatistics(llvm::ArrayRef<std::string> command,
                                      llvm::StringRef path);

} // namespace warpstack
