// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Messages about one call that device code made. Each takes the bytes of a
// request: an abi::TraceRecord, then the call's path if it has one.
#pragma once

#include <cstdint>
#include <span>

namespace warpstack::files {

int64_t printTrace(std::span<const char> sent);
int64_t printNullStream(std::span<const char> sent);

} // namespace warpstack::files
