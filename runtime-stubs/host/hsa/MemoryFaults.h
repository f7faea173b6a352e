// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A kernel's bad address reaches no queue's callback. The HSA runtime tells the
// handlers of system events, in the order they came, and then aborts. This ends
// the agent's dispatches first, so that what they have buffered is written.
#pragma once

#include "runtime-stubs/host/hsa/Dispatches.h"

namespace warpstack::hsa {

/// Holds until the HSA runtime shuts down. Calling it again does no harm.
Status watchForMemoryFaults(const Driver &hsa);

void failOnMemoryFault(Dispatches &dispatches, AgentHandle agent);
void ignoreMemoryFaults(Dispatches &dispatches);

} // namespace warpstack::hsa
