// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Streams that host code opened. The host keeps all of their state, since its
// own code goes on with them after a kernel. A borrower has it for one call.
#pragma once

#include "runtime-stubs/device/files/DescriptorTable.h"

namespace warpstack::device {

/// Locks a borrower for the host's stream at this address, or with none for the
/// stream of this handle. Null if the host has no such stream.
Descriptor *borrow(uint64_t stream, int32_t handle);

/// Tells the host what the call left unread, and how the indicators changed.
void giveBack(Descriptor &borrower);

} // namespace warpstack::device
