// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Where the plugin's routines go once they have found a stack to report on.
#include "entry-abi/LaunchBlock.h"
#include "runtime-stubs/device/Target.h"

using namespace warpstack;

#pragma omp declare target
extern "C" {

[[noreturn]] void __warpstack_report_fault(const abi::LaunchBlock *,
                                           abi::FaultKind, uint64_t needed,
                                           uint64_t available,
                                           const char *site) noexcept;

/// Returns if there is no fault record.
[[gnu::no_stack_protector]] void __warpstack_record_overflow(uint64_t missing,
                                                             const char *site) {
  const abi::GcnWave &wave = *__warpstack_wave();
  if (device::launchBlock())
    __warpstack_report_fault(
        device::at<abi::LaunchBlock>(device::launchBlock()), abi::StackOverflow,
        wave.stackBytes + missing, wave.stackBytes, site);
}

[[noreturn, gnu::no_stack_protector]] void
__warpstack_record_refusal(abi::FaultKind kind, uint32_t needed,
                           uint32_t available) {
  __warpstack_report_fault(device::at<abi::LaunchBlock>(device::launchBlock()),
                           kind, needed, available, "entry");
}

} // extern "C"
#pragma omp end declare target
