// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// For losses that come to light when no call is left to report them.
#pragma once

namespace warpstack::files {

/// If the process ends with the status 0, it gets 1 instead. This works even
/// from a handler of exit.
void failAtExit();

} // namespace warpstack::files
