// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The part of Launcher that provides for pooled entries, which graphs and other
// libraries launch.
#include "runtime-stubs/host/Launcher.h"

#include "entry-abi/PooledLaunch.h"
#include "runtime-stubs/host/files/DeviceFiles.h"

namespace warpstack {

Status Launcher::fillPooledLaunch(const Kernel &kernel, DeviceAddress record) {
  // The program may have lowered the limit since the last call.
  Result<uint64_t> guarded = hardwareStack.prepareLaunch(kernel);
  WARPSTACK_TRY(guarded);
  std::lock_guard lock(pooling);
  if (pooledKernels.contains(kernel.id))
    return {};
  if (*guarded)
    hardwareStack.keepLoans();
  auto lasting = givingWayTo([&] {
    return stacks.keepForUnseenLaunches(granuleShiftFor(settings.tinySegments));
  });
  WARPSTACK_TRY(lasting);
  Result<files::DeviceFiles *> given = filesFor(kernel);
  WARPSTACK_TRY(given);
  if (*given)
    WARPSTACK_TRY((*given)->serveAtAllTimes());
  Result<uint64_t> budget = stacks.allowedBytes();
  WARPSTACK_TRY(budget);

  // Its grid is not known, so its slices are those for a full device.
  const DeviceProperties &device = backEnd->properties();
  uint32_t threads = abi::PooledWarpsPerSlot * device.warpSize;
  uint32_t blocks = std::max(device.maxResidentThreads / threads, 1U);
  StackPlan plan = planStacks({.tag = kernel.tag,
                               .geometry = {{blocks, 1, 1}, {threads, 1, 1}},
                               .residentBlocks = blocks,
                               .stackSize = settings.stackSize,
                               .budget = *budget,
                               .tinySegments = settings.tinySegments});
  abi::PooledLaunch launch = {
      lasting->records->describeLaunch(kernel, plan,
                                       {*given ? (*given)->address() : 0,
                                        lasting->segments->address(), *guarded},
                                       abi::PooledSlotCount),
      static_cast<uint32_t>(plan.bytesPerWarp / device.warpSize),
      // The rest is for these stacks to grow in.
      lasting->segments->mostGranules() / (plan.growth ? 4 : 2)};
  WARPSTACK_TRY(backEnd->writeAside(record, &launch, sizeof launch));
  pooledKernels.insert(kernel.id);
  return {};
}

Status Launcher::allowUnseenLaunches(const Kernel &kernel,
                                     DeviceAddress record) {
  return inContextOf(kernel, fillPooledLaunch(kernel, record));
}

void Launcher::catchUp() {
  std::lock_guard lock(mutex);
  if (deviceFiles && !isInherited())
    deviceFiles->catchUp();
}

void Launcher::waitForUnseenLaunches() {
  std::lock_guard lock(pooling);
  if (!pooledKernels.empty())
    backEnd->waitForUnseenWork();
}

} // namespace warpstack
