// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Regions that device code sends back to the host, with `device(ancestor: 1)`.
// The kernel puts a request in a mailbox in the host's memory, and waits.
#pragma once

#include "runtime-stubs/host/Device.h"

#include <functional>

namespace warpstack::gomp {

struct Mailbox;

/// Gives the module the device's mailbox, which the stock plugin makes for the
/// first image that needs one. Returns whether the module can use it.
Result<bool> connectMailbox(Device &device, ModuleHandle module,
                            Mailbox *&mailbox);

/// Runs `launchAndWait` on another thread, and the requests on this one. The
/// device's context must be current.
Status serveRequests(Device &device, int ordinal, Mailbox &mailbox,
                     const std::function<Status()> &launchAndWait);

/// Whether a kernel is waiting for this thread. If the thread ends the process,
/// the device can be neither waited for nor closed.
bool isServingRequest();

} // namespace warpstack::gomp
