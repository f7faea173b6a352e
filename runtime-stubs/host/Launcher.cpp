// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/Launcher.h"

#include "runtime-stubs/host/FaultMessage.h"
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
      stacks(*backEnd, this->settings.memoryLimit),
      hardwareStack(*backEnd, stacks, this->settings.hardwareStackSize) {}

Launcher::~Launcher() = default;

Result<files::DeviceFiles *> Launcher::files(bool needsAnnex) {
  std::lock_guard lock(mutex);
  if (!deviceFiles) {
    auto made =
        givingWayTo([&] { return files::DeviceFiles::create(*backEnd); });
    WARPSTACK_TRY(made);
    deviceFiles = std::move(*made);
  }
  if (needsAnnex)
    WARPSTACK_TRY(givingWayTo([&] { return deviceFiles->showAnnex(); }));
  return deviceFiles.get();
}

Result<files::DeviceFiles *> Launcher::filesFor(const Kernel &kernel) {
  if (!(kernel.tag.requirements & abi::FileService))
    return nullptr;
  return files(!(kernel.tag.traits & abi::AsksForFileAnnex));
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
  WARPSTACK_TRY(hardwareStack.reserve(kernel));
  std::lock_guard lock(mutex);
  kernel.id = histories.size();
  histories.push_back({name, kernel.facts.cycleBytes});
  return kernel;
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
  StackRequest request = {kernel.tag, geometry, *resident, *size};
  Result<uint64_t> budget = stacks.allowedBytes();
  WARPSTACK_TRY(budget);
  request.budget = *budget;
  if (!(kernel.tag.traits & abi::Grows))
    return planStacks(request);

  request.tinySegments = settings.tinySegments;
  std::lock_guard lock(mutex);
  learnFromSegments();
  History &history = histories[kernel.id];
  request.past = history.past;
  StackPlan plan = planStacks(request);
  history.threads = plan.threads;
  history.sliceBytes = plan.sliceBytes;
  return plan;
}

/// If a kernel took so much from the pool that most of its threads must have
/// grown alike, its next launch starts with slices of that size.
void Launcher::learnFromSegments() {
  stacks.withSegments([&](SegmentPool &segments) {
    std::optional<SegmentPool::Sample> sample = segments.takeSample();
    if (!sample || sample->kernel >= histories.size())
      return;
    History &history = histories[sample->kernel];
    if (sample->stackBytes > history.sliceBytes &&
        (sample->stackBytes - history.sliceBytes) * history.threads <=
            2 * segments.usedBytes())
      history.past = {sample->stackBytes, history.threads};
  });
}

Status Launcher::start(const Kernel &kernel, const Geometry &geometry,
                       std::span<const std::byte> arguments,
                       const StackPlan &plan, StackPool::Lease &lease,
                       StreamHandle stream) {
  Arena &arena = lease.arena();
  Result<files::DeviceFiles *> given = filesFor(kernel);
  WARPSTACK_TRY(given);
  Result<uint64_t> guarded = hardwareStack.prepareLaunch(kernel);
  WARPSTACK_TRY(guarded);
  Result<SegmentPool *> segments =
      plan.growth || kernel.tag.requirements & abi::Heap
          ? lease.segments(granuleShiftFor(settings.tinySegments))
          : nullptr;
  WARPSTACK_TRY(segments);
  Result<DeviceAddress> block =
      arena.launchBlock(kernel, plan,
                        {*given ? (*given)->address() : 0,
                         *segments ? (*segments)->address() : 0, *guarded},
                        stream);
  WARPSTACK_TRY(block);
  abi::AppendedArguments appended = {plan.baseIn(arena.stackBase()),
                                     plan.bytesPerWarp, *block};

  size_t offset = alignUp(arguments.size(), sizeof(uint64_t));
  size_t appendedBytes = kernel.tag.appendedArguments * sizeof(uint64_t);
  std::vector<std::byte> all(offset + appendedBytes);
  std::ranges::copy(arguments, all.begin());
  std::memcpy(&all[offset], &appended, appendedBytes);
  auto launchKernel = [&] {
    Status launched = backEnd->launch(kernel.function, geometry, all, stream);
    if (*segments)
      (*segments)->serveLaunch();
    return launched;
  };
  arena.showToChecker(kernel.tag, plan, geometry.blocks());
  if (settings.profile)
    WARPSTACK_TRY(paintStacks(*backEnd, arena));
  WARPSTACK_TRY(*given ? (*given)->serve(stream, launchKernel)
                       : launchKernel());
  if (!settings.profile)
    return {};
  WARPSTACK_TRY(backEnd->waitForStream(stream));
  Result<uint64_t> grown = *segments ? (*segments)->takeDeepestBytes() : 0;
  WARPSTACK_TRY(grown);
  return measureStacks(*backEnd, arena, kernel, plan, *grown);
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
  geometry.takesArgumentsBefore =
      kernel.tag.requirements & abi::ArgumentsBefore;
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
  Status started = start(kernel, geometry, arguments, *sizes, *lease, stream);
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
  Result<StreamHandle> stream = lease->arena().ownStream();
  WARPSTACK_TRY(stream);
  Status started = start(kernel, geometry, arguments, *sizes, *lease, *stream);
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

bool Launcher::giveWay() {
  bool hadStacks = stacks.trim();
  return hardwareStack.takeBack() || hadStacks;
}

Result<DeviceAddress> Launcher::allocate(uint64_t bytes) {
  return givingWayTo([&] { return backEnd->allocate(bytes); });
}

Failure Launcher::explain(const Failure &error) {
  Failure cause = fault().value_or(error);
  if (!cause.exit)
    SegmentPool::reportRefusal();
  return cause;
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
  FaultContext context;
  if (record->kernelId < histories.size())
    context = {histories[record->kernelId].name,
               histories[record->kernelId].cycleBytes};
  if (Result<uint64_t> budget = stacks.allowedBytes())
    context.memoryLimit = *budget;
  stacks.withSegments([&](const SegmentPool &segments) {
    if (segments.fellShort())
      context.allMemory = segments.heldBytes();
  });
  return describeFault(*record, context);
}

} // namespace warpstack
