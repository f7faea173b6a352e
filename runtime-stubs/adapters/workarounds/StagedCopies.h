// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps libomptarget 19 from copying firstprivate data that it has freed.
//
// It packs a region's small firstprivate objects into one buffer, which it
// frees soon after the doorbell. If an earlier copy is still running, a signal
// handler reads that buffer later. So the doorbell waits for such handlers.
#pragma once

namespace warpstack::hsa {

/// Waits for the handlers that this thread has registered so far, if it is
/// launching a region with such data.
void awaitStagedCopies();

} // namespace warpstack::hsa
