// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Where the GCC plugin's checks end. It runs when the stack is full, so it
// makes no call and has no check.
#include "runtime-stubs/device/Fault.h"

#pragma omp declare target
extern "C" [[noreturn, gnu::flatten, gnu::no_stack_protector]] void
__warpstack_report_fault(const warpstack::abi::LaunchBlock *launch,
                         warpstack::abi::FaultKind kind, uint64_t needed,
                         uint64_t available, const char *site) {
  warpstack::device::reportFault(*launch, kind, needed, available, site);
}
#pragma omp end declare target
