// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The HSA back end.
#pragma once

#include "runtime-stubs/host/hsa/Modules.h"

#include <atomic>

namespace warpstack::hsa {

/// HSA has no contexts: any thread may use any agent.
class HsaDevice final : public Device {
public:
  /// Without `use`, another library must keep the HSA runtime initialized.
  static Result<std::unique_ptr<Device>> create(AgentHandle handle,
                                                DriverUse use = nullptr);
  HsaDevice(const HsaDevice &) = delete;
  ~HsaDevice() override;

  Dispatches &dispatches() { return *inFlight; }
  /// For a module that another library is about to unload.
  void forgetModule(ModuleHandle module) { modules.unload(module); }
  /// Makes `stream`'s handle valid, until `destroyStream`.
  void addStream(std::shared_ptr<Stream> stream);

  const DeviceProperties &properties() const override {
    return agent.properties;
  }
  Status activate() override { return {}; }
  void deactivate() override {}

  Result<uint64_t> freeMemory() override { return agent.freeMemory(); }
  Result<DeviceAddress> allocate(uint64_t bytes) override;
  bool allocatesForRunningKernels() const override { return true; }
  bool isBusy() override {
    return inFlight->health() && inFlight->isAnyUnfinished();
  }
  void release(DeviceAddress address) override;
  Result<MappedMemory> allocateMapped(uint64_t bytes) override;
  void releaseMapped(MappedMemory memory) override { release(memory.device); }

  Status read(void *to, DeviceAddress from, uint64_t bytes) override;
  Status readAside(void *to, DeviceAddress from, uint64_t bytes) override;
  Status write(DeviceAddress to, const void *from, uint64_t bytes) override;
  Status writeInOrder(DeviceAddress to, const void *from, uint64_t bytes,
                      StreamHandle stream) override;
  Status writeAhead(DeviceAddress to, const void *from, uint64_t bytes,
                    StreamHandle stream) override;

  Result<ModuleHandle> loadModule(std::span<const std::byte> image) override {
    return modules.load(image);
  }
  void unloadModule(ModuleHandle module) override;
  Result<FunctionHandle> findFunction(ModuleHandle module,
                                      const std::string &name) override {
    return modules.findFunction(module, name);
  }
  Result<std::optional<DeviceRange>>
  findVariable(ModuleHandle module, const std::string &name) override {
    return modules.findVariable(module, name);
  }

  std::optional<Failure> lastWords() override;

  Status setHardwareStackLimit(uint64_t bytes) override;
  Result<HardwareStackLimit> hardwareStackLimit() override {
    return HardwareStackLimit{chosenStackBytes, stackBytes, stackBytes};
  }
  Status raiseHardwareStackLimit(uint64_t bytes) override;
  /// The HSA runtime takes private memory back by itself.
  Status lendHardwareStack(uint64_t bytes) override {
    return raiseHardwareStackLimit(std::max<uint64_t>(bytes, stackBytes));
  }

  Result<uint32_t> residentBlocks(FunctionHandle function,
                                  const Geometry &geometry) override;
  Status launch(FunctionHandle function, const Geometry &geometry,
                std::span<const std::byte> arguments,
                StreamHandle stream) override;

  Result<StreamHandle> createStream() override;
  void destroyStream(StreamHandle stream) override;
  Status waitForStream(StreamHandle stream) override;
  Status callAfter(StreamHandle stream, void (*function)(void *),
                   void *argument) override;
  std::optional<uint64_t> identityOf(StreamHandle stream) const override;

  Result<EventHandle> createEvent() override;
  void destroyEvent(EventHandle event) override;
  Status recordEvent(EventHandle event, StreamHandle stream) override;
  Result<bool> hasHappened(EventHandle event) override;
  Status waitForEvent(EventHandle event) override;

private:
  /// What libomptarget gives a kernel whose use of the stack is not static.
  static constexpr uint32_t DefaultStackBytes = 16 * 1024;

  HsaDevice(const Agent &agent, DriverUse use);
  Result<Stream *> findStream(StreamHandle stream);
  Status waitForDefaultStream();
  Status waitForOwnStreams();
  Status copy(void *to, const void *from, uint64_t bytes);
  Status copyToDevice(DeviceAddress to, const void *from, uint64_t bytes);

  const DriverUse use;
  const Agent agent;
  Modules modules;
  std::unique_ptr<Dispatches> inFlight;
  uint64_t chosenStackBytes = DefaultStackBytes;
  std::atomic<uint64_t> stackBytes = DefaultStackBytes;

  mutable std::mutex mutex;
  /// The default stream is made at its first use, and has the null handle.
  std::map<StreamHandle, std::shared_ptr<Stream>> streams;
};

} // namespace warpstack::hsa
