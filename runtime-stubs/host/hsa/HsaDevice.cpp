// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/hsa/HsaDevice.h"

#include "runtime-stubs/host/hsa/MemoryFaults.h"

#include <algorithm>
#include <cstring>

namespace warpstack::hsa {
namespace {

/// The widest value of the register that gives a wave its private segment.
constexpr uint64_t MaxPrivateBytesPerWave = (8 << 20) - 1024;

Status checkPrivateBytes(uint64_t bytes, uint32_t lanes) {
  uint64_t most = MaxPrivateBytesPerWave / lanes;
  if (bytes <= most)
    return {};
  return Failure{FailureKind::InvalidArgument,
                 std::to_string(bytes) +
                     " bytes a thread is more than this device's limit of " +
                     std::to_string(most)};
}

/// An event is the last dispatch before it, if any was in flight.
using Event = std::shared_ptr<Dispatch>;
Event &eventOf(EventHandle event) { return *reinterpret_cast<Event *>(event); }

} // namespace

Result<std::unique_ptr<Device>> HsaDevice::create(AgentHandle handle,
                                                  DriverUse use) {
  Result<const Driver *> driver = loadDriver();
  WARPSTACK_TRY(driver);
  Result<Agent> agent = Agent::describe(**driver, handle);
  WARPSTACK_TRY(agent);
  WARPSTACK_TRY(watchForMemoryFaults(**driver));
  return std::unique_ptr<Device>(new HsaDevice(*agent, std::move(use)));
}

HsaDevice::HsaDevice(const Agent &agent, DriverUse use)
    : use(std::move(use)), agent(agent), modules(this->agent),
      inFlight(std::make_unique<Dispatches>(agent)) {
  failOnMemoryFault(*inFlight, agent.handle);
}

HsaDevice::~HsaDevice() {
  streams.clear();
  // The HSA runtime may still call the handlers of signals that never fell.
  Status ended = inFlight->waitForStream(nullptr);
  ignoreMemoryFaults(*inFlight);
  if (!ended) [[maybe_unused]]
    Dispatches *abandoned = inFlight.release();
}

Result<DeviceAddress> HsaDevice::allocate(uint64_t bytes) {
  Result<void *> memory = agent.allocate(Agent::Memory::Device, bytes);
  WARPSTACK_TRY(memory);
  return reinterpret_cast<DeviceAddress>(*memory);
}

// HSA frees at once, whatever is running. After a failure nobody can tell what
// is, and a kernel that lost its memory would end the process.
void HsaDevice::release(DeviceAddress address) {
  if (waitForOwnStreams())
    agent.hsa.poolFree(reinterpret_cast<void *>(address));
}

void HsaDevice::unloadModule(ModuleHandle module) {
  if (waitForOwnStreams())
    modules.unload(module);
}

Result<MappedMemory> HsaDevice::allocateMapped(uint64_t bytes) {
  Result<void *> memory = agent.allocate(Agent::Memory::Mapped, bytes);
  WARPSTACK_TRY(memory);
  return MappedMemory{*memory, reinterpret_cast<DeviceAddress>(*memory)};
}

Status HsaDevice::copy(void *to, const void *from, uint64_t bytes) {
  return agent.hsa.check(agent.hsa.copy(to, from, bytes), "hsa_memory_copy");
}

// The HSA runtime pins the source for writing, which fails for a constant.
Status HsaDevice::copyToDevice(DeviceAddress to, const void *from,
                               uint64_t bytes) {
  constexpr uint64_t StagingBytes = 4 << 20;
  if (copy(reinterpret_cast<void *>(to), from, bytes))
    return {};
  std::vector<std::byte> staging(std::min(bytes, StagingBytes));
  for (uint64_t done = 0; done < bytes; done += StagingBytes) {
    uint64_t part = std::min(bytes - done, StagingBytes);
    std::memcpy(staging.data(), static_cast<const char *>(from) + done, part);
    WARPSTACK_TRY(
        copy(reinterpret_cast<void *>(to + done), staging.data(), part));
  }
  return {};
}

Status HsaDevice::read(void *to, DeviceAddress from, uint64_t bytes) {
  WARPSTACK_TRY(waitForDefaultStream());
  return readAside(to, from, bytes);
}

Status HsaDevice::readAside(void *to, DeviceAddress from, uint64_t bytes) {
  WARPSTACK_TRY(inFlight->health());
  return copy(to, reinterpret_cast<void *>(from), bytes);
}

Status HsaDevice::write(DeviceAddress to, const void *from, uint64_t bytes) {
  WARPSTACK_TRY(waitForDefaultStream());
  return copyToDevice(to, from, bytes);
}

Status HsaDevice::writeInOrder(DeviceAddress to, const void *from,
                               uint64_t bytes, StreamHandle stream) {
  if (identityOf(stream))
    WARPSTACK_TRY(waitForStream(stream));
  return writeAhead(to, from, bytes, stream);
}

Status HsaDevice::writeAhead(DeviceAddress to, const void *from, uint64_t bytes,
                             StreamHandle) {
  return copyToDevice(to, from, bytes);
}

std::optional<Failure> HsaDevice::lastWords() {
  return inFlight->health() ? std::nullopt : modules.findLastWords();
}

Status HsaDevice::setHardwareStackLimit(uint64_t bytes) {
  WARPSTACK_TRY(raiseHardwareStackLimit(bytes));
  chosenStackBytes = bytes;
  return {};
}

Status HsaDevice::raiseHardwareStackLimit(uint64_t bytes) {
  WARPSTACK_TRY(checkPrivateBytes(bytes, agent.properties.warpSize));
  stackBytes = bytes;
  return {};
}

// Registers may allow fewer, which costs only memory.
Result<uint32_t> HsaDevice::residentBlocks(FunctionHandle function,
                                           const Geometry &geometry) {
  Result<KernelCode> code = modules.codeOf(function, stackBytes);
  WARPSTACK_TRY(code);
  uint64_t waves = alignUp(geometry.threads(), code->lanes) / code->lanes;
  uint64_t groupBytes = std::max<uint64_t>(code->groupBytesFor(geometry), 1);
  uint64_t units = code->computeUnits;
  uint64_t blocks = std::min(units * agent.wavesPerComputeUnit / waves,
                             units * GroupBytesPerComputeUnit / groupBytes);
  return std::max<uint32_t>(blocks, 1) *
         (alignUp(agent.properties.multiprocessors, units) / units);
}

Status HsaDevice::launch(FunctionHandle function, const Geometry &geometry,
                         std::span<const std::byte> arguments,
                         StreamHandle stream) {
  Result<Stream *> target = findStream(stream);
  WARPSTACK_TRY(target);
  Result<KernelCode> code = modules.codeOf(function, stackBytes);
  WARPSTACK_TRY(code);
  // A packet that the device refuses would kill the queue.
  if (Status fits = checkPrivateBytes(code->privateBytes, code->lanes); !fits)
    return fits.error().within("its frame and hardware stack");
  if (code->groupBytesFor(geometry) > GroupBytesPerComputeUnit)
    return Failure{FailureKind::InvalidArgument,
                   "a block has at most " +
                       std::to_string(GroupBytesPerComputeUnit) +
                       " bytes of shared memory" +
                       (geometry.context == BlockContext::Needed
                            ? std::string(", and ") + BlockContextReason
                            : "")};
  return (*target)->launch(*code, geometry, arguments);
}

Result<Stream *> HsaDevice::findStream(StreamHandle stream) {
  std::lock_guard lock(mutex);
  if (auto known = streams.find(stream); known != streams.end())
    return known->second.get();
  if (stream)
    return Failure{FailureKind::InvalidArgument,
                   "the stream was not made for this device by "
                   "warpstack_create_stream"};
  auto made = createQueueStream(agent, *inFlight);
  WARPSTACK_TRY(made);
  return (streams[nullptr] = std::move(*made)).get();
}

void HsaDevice::addStream(std::shared_ptr<Stream> stream) {
  std::lock_guard lock(mutex);
  StreamHandle handle = stream->handle();
  streams[handle] = std::move(stream);
}

Result<StreamHandle> HsaDevice::createStream() {
  auto made = createQueueStream(agent, *inFlight);
  WARPSTACK_TRY(made);
  StreamHandle handle = (*made)->handle();
  addStream(std::move(*made));
  return handle;
}

void HsaDevice::destroyStream(StreamHandle stream) {
  std::unique_lock lock(mutex);
  // Its destructor waits, so that must come after the unlocking.
  auto removed = streams.extract(stream);
  lock.unlock();
}

Status HsaDevice::waitForDefaultStream() {
  std::unique_lock lock(mutex);
  auto known = streams.find(nullptr);
  const Stream *stream = known == streams.end() ? nullptr : known->second.get();
  lock.unlock();
  return stream ? inFlight->waitForStream(stream) : inFlight->health();
}

/// Another library frees only what its own kernels have finished with.
Status HsaDevice::waitForOwnStreams() {
  std::unique_lock lock(mutex);
  auto snapshot = streams;
  lock.unlock();
  for (const auto &[handle, stream] : snapshot)
    if (stream->ordersLaunches())
      WARPSTACK_TRY(inFlight->waitForStream(stream.get()));
  return inFlight->health();
}

Status HsaDevice::waitForStream(StreamHandle stream) {
  if (!stream)
    return waitForDefaultStream();
  Result<Stream *> found = findStream(stream);
  WARPSTACK_TRY(found);
  return inFlight->waitForStream(*found);
}

Status HsaDevice::callAfter(StreamHandle stream, void (*function)(void *),
                            void *argument) {
  Result<Stream *> found = findStream(stream);
  WARPSTACK_TRY(found);
  return inFlight->callAfter(**found, [=] { function(argument); });
}

// Only `destroyStream` ends one, so the handle is enough.
std::optional<uint64_t> HsaDevice::identityOf(StreamHandle stream) const {
  std::lock_guard lock(mutex);
  auto known = streams.find(stream);
  if (known != streams.end() && !known->second->ordersLaunches())
    return std::nullopt;
  return 0;
}

Result<EventHandle> HsaDevice::createEvent() {
  return reinterpret_cast<EventHandle>(new Event);
}

void HsaDevice::destroyEvent(EventHandle event) { delete &eventOf(event); }

Status HsaDevice::recordEvent(EventHandle event, StreamHandle stream) {
  Result<Stream *> found = findStream(stream);
  WARPSTACK_TRY(found);
  eventOf(event) = inFlight->latest(**found);
  return {};
}

Result<bool> HsaDevice::hasHappened(EventHandle event) {
  return eventOf(event) ? inFlight->hasEnded(*eventOf(event)) : true;
}

Status HsaDevice::waitForEvent(EventHandle event) {
  return eventOf(event) ? inFlight->wait(*eventOf(event)) : Status();
}

} // namespace warpstack::hsa
