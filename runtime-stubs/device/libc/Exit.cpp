// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Only a trap ends all of a kernel's threads, so the status goes to the host in
// the fault record.
#include "runtime-stubs/device/Fault.h"
#include "runtime-stubs/device/clang/Block.h"

using namespace warpstack;
using namespace warpstack::device;

extern "C" [[noreturn, gnu::noinline]] void __warpstack_exit(int status) {
  if (!hasEntry() || !blockContext().launchBlock)
    fail("exit was called, in a kernel that has no entry of warpstack's",
         "exit");
  reportFault(*at<abi::LaunchBlock>(blockContext().launchBlock),
              abi::ExitRequested, status, abi::NoWords, "");
}

extern "C" void __warpstack__exit(int status) { __warpstack_exit(status); }
extern "C" void __warpstack__Exit(int status) { __warpstack_exit(status); }

/// The plugins put this in the place of a `throw`.
extern "C" [[noreturn, gnu::noinline]] void
__warpstack___stop_at_throw(const char *message, const char *site) {
  fail(message, site);
}
