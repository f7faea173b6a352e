// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Handles 0 to 2.
#pragma once

#include "runtime-stubs/host/files/Backend.h"

namespace warpstack::files {

/// Goes through the process's own stdin, stdout and stderr, so that what host
/// code and device code read and write stays in order. They are never closed.
int64_t performOnStandardStream(const FileRequest &request,
                                std::span<char> data);

/// Prints an abi::TraceRecord, and the path after it, on stderr.
int64_t printTrace(std::span<const char> sent);

} // namespace warpstack::files
