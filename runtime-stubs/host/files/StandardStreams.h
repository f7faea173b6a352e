// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Handles 0 to 2.
#pragma once

#include "runtime-stubs/host/files/Backend.h"

#include <cstdio>

namespace warpstack::files {

/// Goes through the process's own stdin, stdout and stderr, so that what host
/// code and device code read and write stays in order. They are never closed.
int64_t performOnStandardStream(const FileRequest &request,
                                std::span<char> data);

/// For any stream of the process: seeks, and the requests that go past its
/// buffer to its descriptor.
int64_t performUnderStream(FILE *stream, const FileRequest &request,
                           std::span<char> data);

} // namespace warpstack::files
