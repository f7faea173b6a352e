// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Ends a program whose settings are bad, as it starts. Later the offload
// runtimes would take that for a device's failure, and might go on without the
// device.
#include "runtime-stubs/host/FaultMessage.h"
#include "runtime-stubs/host/startup/AllSettings.h"

#include <cstdlib>

namespace {

[[gnu::constructor]] void refuseBadSettings() {
  if (warpstack::Status checked = warpstack::checkAllSettings(); !checked) {
    warpstack::printError(checked.error());
    std::exit(EXIT_FAILURE);
  }
}

} // namespace
