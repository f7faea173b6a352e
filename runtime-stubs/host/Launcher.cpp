// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/Launcher.h"

#include "runtime-stubs/host/FaultMessage.h"
#include "runtime-stubs/host/HardwareStack.h"
#include "runtime-stubs/host/StackProfile.h"
#include "runtime-stubs/host/Statistics.h"
#include "runtime-stubs/host/files/DeviceFiles.h"

#include <algorithm>
#include <cstring>

namespace warpstack {
namespace {

Status checkGeometry(const Geometry &geometry, const DeviceProperties &device) {
  if (geometry.blocks() == 0 || geometry.threads() == 0)
    return Failure{FailureKind::InvalidArgument, "its grid or block is empty"};
  if (geometry.threads() > device.maxThreadsPerBlock)
    return Failure{FailureKind::InvalidArgument,
                   "a block has at most " +
                       std::to_string(device.maxThreadsPerBlock) + " threads"};
  return {};
}

bool hasGuards(const Kernel &kernel) {
  return kernel.tag.traits & abi::GuardsHardwareStack;
}

BlockContext blockContextOf(const abi::Tag &tag) {
  if (tag.requirements & abi::WarpOwnsStack)
    return BlockContext::None;
  return tag.traits & abi::NeedsNoBlockContext ? BlockContext::IfRoom
                                               : BlockContext::Needed;
}

} // namespace

Result<std::unique_ptr<Launcher>>
Launcher::create(std::unique_ptr<Device> device) {
  Result<Settings> settings = readSettings();
  WARPSTACK_TRY(settings);
  Statistics::get().setPath(settings->statisticsPath);
  return std::make_unique<Launcher>(std::move(device), *settings);
}

Launcher::Launcher(std::unique_ptr<Device> device, Settings settings)
    : backEnd(std::move(device)), settings(std::move(settings)),
      stacks(*backEnd, this->settings.memoryLimit) {}

Launcher::~Launcher() = default;

Result<files::DeviceFiles *> Launcher::files() {
  std::lock_guard lock(mutex);
  if (deviceFiles)
    return deviceFiles.get();
  auto made =
      stacks.givingWayTo([&] { return files::DeviceFiles::create(*backEnd); });
  WARPSTACK_TRY(made);
  return (deviceFiles = std::move(*made)).get();
}

void Launcher::closeFiles() {
  std::lock_guard lock(mutex);
  deviceFiles.reset();
}

void Launcher::finishFiles() {
  std::lock_guard lock(mutex);
  if (deviceFiles)
    deviceFiles->exportIfAsked();
}

Result<Kernel> Launcher::describe(ModuleHandle module, FunctionHandle function,
                                  const std::string &name, KernelFacts facts) {
  auto tag = readTag(*backEnd, module, name, facts);
  if (!tag)
    return explain(tag.error().within("cannot load kernel " + name));
  Kernel kernel = {name, function,
                   tag->value_or(abi::Tag{.abiVersion = abi::UntaggedVersion})};
  if (*tag)
    kernel.argumentBytes = kernel.tag.ownArgumentBytes;
  kernel.facts = std::move(facts);
  if (hasGuards(kernel)) {
    Result<uint64_t> frame = backEnd->entryFrameBytes(function);
    WARPSTACK_TRY(frame);
    kernel.frameBytes = *frame;
  }
  WARPSTACK_TRY(reserveHardwareStack(kernel));
  std::lock_guard lock(mutex);
  kernel.id = kernelNames.size();
  kernelNames.push_back(name);
  return kernel;
}

/// Raises the driver's limit as the kernel needs, and returns what its guards
/// allow.
Result<uint64_t> Launcher::reserveHardwareStack(const Kernel &kernel) {
  std::optional<uint64_t> setting = settings.hardwareStackSize;
  if (planHardwareStack(kernel, 0, setting).limit == 0)
    return 0;
  std::lock_guard lock(limitMutex);
  Result<HardwareStackLimit> limit = backEnd->hardwareStackLimit();
  WARPSTACK_TRY(limit);
  HardwareStackPlan plan = planHardwareStack(kernel, limit->chosen, setting);
  if (plan.limit <= limit->current)
    return plan.guarded;
  Status raised = stacks.givingWayTo(
      [&] { return backEnd->raiseHardwareStackLimit(plan.limit); });
  if (raised)
    return plan.guarded;
  return raised.error()
      .within(setting ? HardwareStackSizeVariable
                      : std::to_string(plan.limit) + " bytes a thread")
      .within("cannot size the hardware stack for " + demangle(kernel.name));
}

Result<uint32_t> Launcher::residentBlocks(const Kernel &kernel,
                                          const Geometry &geometry) {
  // Each multiprocessor holds at least one block.
  if (geometry.blocks() <= backEnd->properties().multiprocessors)
    return backEnd->properties().multiprocessors;

  std::lock_guard lock(mutex);
  std::tuple key(kernel.id, geometry.threads(), geometry.sharedBytes);
  if (auto known = occupancy.find(key); known != occupancy.end())
    return known->second;
  Result<uint32_t> blocks = backEnd->residentBlocks(kernel.function, geometry);
  WARPSTACK_TRY(blocks);
  return occupancy[key] =
             std::min(*blocks, backEnd->properties().maxResidentBlocks);
}

Result<StackPlan> Launcher::plan(const Kernel &kernel,
                                 const Geometry &geometry) {
  Result<uint32_t> resident = kernel.tag.requirements & abi::SlotPerBlock
                                  ? backEnd->properties().multiprocessors
                                  : residentBlocks(kernel, geometry);
  WARPSTACK_TRY(resident);
  // Only GCC's code for amdgcn has such stacks.
  Result<std::optional<uint64_t>> size =
      !settings.stackSize && kernel.tag.requirements & abi::StacksGrowUp
          ? readGcnStackSize()
          : settings.stackSize;
  WARPSTACK_TRY(size);
  return planStacks({kernel.tag, geometry, *resident, *size});
}

Status Launcher::start(const Kernel &kernel, const Geometry &geometry,
                       std::span<const std::byte> arguments,
                       const StackPlan &plan, Arena &arena,
                       StreamHandle stream) {
  Result<files::DeviceFiles *> given =
      kernel.tag.requirements & abi::FileService ? files() : nullptr;
  WARPSTACK_TRY(given);
  // The program may have changed the limit since the last launch.
  Result<uint64_t> guarded =
      hasGuards(kernel) ? reserveHardwareStack(kernel) : 0;
  WARPSTACK_TRY(guarded);
  Result<DeviceAddress> block = arena.launchBlock(
      kernel, plan, *given ? (*given)->address() : 0, *guarded, stream);
  WARPSTACK_TRY(block);
  abi::AppendedArguments appended = {plan.baseIn(arena.stackBase()),
                                     plan.bytesPerWarp, *block};

  size_t offset = alignUp(arguments.size(), sizeof(uint64_t));
  size_t appendedBytes = kernel.tag.appendedArguments * sizeof(uint64_t);
  std::vector<std::byte> all(offset + appendedBytes);
  std::ranges::copy(arguments, all.begin());
  std::memcpy(&all[offset], &appended, appendedBytes);
  auto launchKernel = [&] {
    return backEnd->launch(kernel.function, geometry, all, stream);
  };
  if (settings.profile)
    WARPSTACK_TRY(paintStacks(*backEnd, arena));
  WARPSTACK_TRY(*given ? (*given)->serve(stream, launchKernel)
                       : launchKernel());
  if (!settings.profile)
    return {};
  WARPSTACK_TRY(backEnd->waitForStream(stream));
  return measureStacks(*backEnd, arena, kernel, plan);
}

Result<StackPool::Lease>
Launcher::leaseStacks(StackPlan plan, Geometry &geometry, Grid grid,
                      std::optional<StreamHandle> stream) {
  uint64_t needed = plan.minimumSlots;
  if (grid == Grid::MayShrink)
    plan.minimumSlots = 1;
  Result<StackPool::Lease> lease = stacks.acquire(plan, stream);
  WARPSTACK_TRY(lease);
  if (uint64_t slots = plan.slotsIn(lease->arena().stackBytes());
      slots < needed)
    geometry.grid[0] = slots;
  return lease;
}

Status Launcher::launchInStream(const Kernel &kernel, Geometry geometry,
                                Grid grid, std::span<const std::byte> arguments,
                                StreamHandle stream) {
  WARPSTACK_TRY(fitArguments(kernel, arguments));
  WARPSTACK_TRY(checkGeometry(geometry, backEnd->properties()));
  if (!kernel.needsStack())
    return backEnd->launch(kernel.function, geometry, arguments, stream);

  geometry.context = blockContextOf(kernel.tag);
  // GCC's entry runs the teams that the grid has no block for, one by one.
  if (grid == Grid::MayShrink && kernel.tag.requirements & abi::SlotPerBlock) {
    Result<uint32_t> resident = residentBlocks(kernel, geometry);
    WARPSTACK_TRY(resident);
    geometry.grid[0] = std::min(geometry.grid[0], *resident);
  }
  Result<StackPlan> sizes = plan(kernel, geometry);
  WARPSTACK_TRY(sizes);
  Result<StackPool::Lease> lease = leaseStacks(*sizes, geometry, grid, stream);
  WARPSTACK_TRY(lease);
  Status started =
      start(kernel, geometry, arguments, *sizes, lease->arena(), stream);
  // Even a refused launch may have left a copy in the stream.
  Status kept = lease->keepUntilDone(stream);
  return started ? kept : started;
}

Status Launcher::runTeams(const Kernel &kernel, Geometry geometry,
                          std::span<const std::byte> arguments) {
  WARPSTACK_TRY(fitArguments(kernel, arguments));
  WARPSTACK_TRY(checkGeometry(geometry, backEnd->properties()));
  if (!kernel.needsStack()) {
    WARPSTACK_TRY(backEnd->launch(kernel.function, geometry, arguments, {}));
    return backEnd->waitForStream({});
  }

  Result<StackPlan> sizes = plan(kernel, geometry);
  WARPSTACK_TRY(sizes);
  Result<StackPool::Lease> lease =
      leaseStacks(*sizes, geometry, Grid::MayShrink, std::nullopt);
  WARPSTACK_TRY(lease);
  Arena &arena = lease->arena();

  Result<StreamHandle> stream = arena.ownStream();
  WARPSTACK_TRY(stream);
  Status started = start(kernel, geometry, arguments, *sizes, arena, *stream);
  Status ended = backEnd->waitForStream(*stream);
  return started ? ended : started;
}

Status Launcher::inContextOf(const Kernel &kernel, const Status &status) {
  if (status)
    return {};
  return explain(status.error().within("cannot run kernel " + kernel.name));
}

Status Launcher::launch(const Kernel &kernel, const Geometry &geometry,
                        std::span<const std::byte> arguments,
                        StreamHandle stream) {
  return inContextOf(
      kernel, launchInStream(kernel, geometry, Grid::Fixed, arguments, stream));
}

Status Launcher::launchTeams(const Kernel &kernel, const Geometry &geometry,
                             std::span<const std::byte> arguments,
                             StreamHandle stream) {
  Grid grid =
      kernel.tag.requirements & abi::FixedGrid ? Grid::Fixed : Grid::MayShrink;
  return inContextOf(kernel,
                     launchInStream(kernel, geometry, grid, arguments, stream));
}

Status Launcher::launchTeamsAndWait(const Kernel &kernel, Geometry geometry,
                                    std::span<const std::byte> arguments) {
  return inContextOf(kernel, runTeams(kernel, geometry, arguments));
}

Result<DeviceAddress> Launcher::allocate(uint64_t bytes) {
  return stacks.givingWayTo([&] { return backEnd->allocate(bytes); });
}

std::optional<Failure> Launcher::fault() {
  if (isInherited())
    return std::nullopt;
  std::optional<abi::FaultRecord> record = stacks.findFault();
  std::lock_guard lock(mutex);
  if (deviceFiles)
    deviceFiles->flush();
  if (!record)
    return backEnd->lastWords();
  return describeFault(*record, record->kernelId < kernelNames.size()
                                    ? kernelNames[record->kernelId]
                                    : "(unknown)");
}

} // namespace warpstack
