// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/HardwareStack.h"

#include "entry-abi/FileService.h"
#include "entry-abi/LaunchBlock.h"
#include "runtime-stubs/host/FaultMessage.h"
#include "runtime-stubs/host/Settings.h"

#include <algorithm>

namespace warpstack {
namespace {

/// The default of NVIDIA's driver.
constexpr uint64_t UsualHardwareStack = 1024;
/// A recursion gets the larger of so many trips round its cycle, and so many of
/// its largest frame.
constexpr uint64_t WishedTrips = 64, WishedCalls = 256;

} // namespace

HardwareStackPlan planHardwareStack(const Kernel &kernel, uint64_t chosen,
                                    std::optional<uint64_t> setting) {
  if (kernel.facts.hasStaticStack)
    return {0, setting.value_or(0)};
  const abi::Tag &tag = kernel.tag;
  uint64_t calls = kernel.facts.callStackBytes;
  // From LLVM for AMDGCN, those bytes are an estimate for a recursion.
  bool isEstimate = tag.requirements & abi::GroupContext;
  uint64_t bytes =
      setting.value_or(chosen) + (isEstimate ? 0 : tag.extraHardwareStackBytes);
  // Where the deepest calls are known, the library's are among them.
  uint64_t files = tag.requirements & abi::FileService && !calls
                       ? abi::FileLibraryStackBytes
                       : 0;
  if (!(tag.traits & abi::GuardsHardwareStack))
    return {0, std::max(bytes + files, calls)};

  // A recursion may start at the end of the deepest calls, and they may follow
  // its last guard. The guards measure from the entry's frame.
  uint64_t guarded =
      setting ? bytes : std::max(bytes, calls + UsualHardwareStack);
  uint64_t margin = kernel.frameBytes + abi::HardwareStackMargin + files;
  uint64_t wished = isEstimate
                        ? tag.extraHardwareStackBytes
                        : std::max(WishedTrips * kernel.facts.cycleBytes,
                                   WishedCalls * kernel.facts.cycleFrameBytes);
  return {guarded, guarded + std::max(margin, calls),
          !setting && tag.traits & abi::RecursesOnHardware ? wished : 0};
}

Result<HardwareStackPlan> HardwareStack::raiseFor(const Kernel &kernel,
                                                  HardwareStackLimit &limit) {
  Result<HardwareStackLimit> known = device.hardwareStackLimit();
  WARPSTACK_TRY(known);
  limit = *known;
  HardwareStackPlan plan = planHardwareStack(kernel, limit.chosen, setting);
  if (plan.limit <= limit.needed)
    return plan;
  Status raised =
      retryAfter([&] { return stacks.trim(); },
                 [&] { return device.raiseHardwareStackLimit(plan.limit); });
  if (raised)
    return plan;
  return raised.error()
      .within(setting ? HardwareStackSizeVariable
                      : std::to_string(plan.limit) + " bytes a thread")
      .within("cannot size the hardware stack for " + demangle(kernel.name));
}

Status HardwareStack::reserve(const Kernel &kernel) {
  if (planHardwareStack(kernel, 0, setting).limit == 0)
    return {};
  std::lock_guard lock(mutex);
  HardwareStackLimit limit;
  WARPSTACK_TRY(raiseFor(kernel, limit));
  return {};
}

Result<uint64_t> HardwareStack::prepareLaunch(const Kernel &kernel) {
  if (planHardwareStack(kernel, 0, setting).guarded == 0)
    return 0;
  std::lock_guard lock(mutex);
  // The program may have changed the limit since the last launch.
  HardwareStackLimit limit;
  Result<HardwareStackPlan> plan = raiseFor(kernel, limit);
  WARPSTACK_TRY(plan);
  if (!plan->wishedBytes)
    return plan->guarded;

  Result<uint64_t> budget = stacks.allowedBytes();
  WARPSTACK_TRY(budget);
  // The rest is for the soft stacks.
  uint64_t affordable =
      *budget / 4 * 3 / std::max(device.properties().maxResidentThreads, 1U);
  uint64_t wished = plan->limit + plan->wishedBytes;
  uint64_t bytes = std::max(limit.current, plan->limit);
  for (uint64_t loan;
       (loan = std::min({wished, affordable, ceiling})) > bytes;) {
    if (device.lendHardwareStack(loan)) {
      hasLent = true;
      bytes = loan;
    } else {
      ceiling = loan / 2;
    }
  }
  return plan->guarded + std::min(bytes, wished) - plan->limit;
}

bool HardwareStack::takeBack() {
  std::lock_guard lock(mutex);
  return !keepsLoans && std::exchange(hasLent, false) &&
         device.lendHardwareStack(0);
}

} // namespace warpstack
