// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Starting other programs.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace warpstack {

/// Becomes the program, found on PATH. Returns only if that fails.
llvm::Error replaceProcess(llvm::ArrayRef<std::string> command);

/// Runs the program to its end, passing on the signals that others send.
/// Returns the status as waitpid gives it.
llvm::Expected<int> runProcess(llvm::ArrayRef<std::string> command);

/// The exit status for a status from runProcess. If a signal ended the
/// program, the same signal ends this process.
int passOnStatus(int waitStatus);

/// Runs the program in `folder`, with all that it prints going to the file
/// `log`, and returns whether it succeeded. Safe from many threads.
llvm::Expected<bool> runLogged(llvm::ArrayRef<std::string> command,
                               const std::string &folder,
                               const std::string &log);

/// What the program prints on its standard output. It must succeed.
llvm::Expected<std::string> captureOutput(llvm::ArrayRef<std::string> command);

} // namespace warpstack
