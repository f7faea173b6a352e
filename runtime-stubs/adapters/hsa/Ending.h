// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Ends a process whose queue has failed, without ever hanging.
#pragma once

#include <functional>
#include <mutex>

namespace warpstack::hsa {

/// Runs `report`, an offload runtime's fatal error, on a thread of its own, and
/// returns. Only the first call counts.
void endProcess(std::function<void()> report);

/// Whether this is that thread.
bool isEndingProcess();

/// Whoever holds this may take as long as it needs, as when saving files.
std::mutex &savingMutex();

} // namespace warpstack::hsa
