// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/cuda/CudaDevice.h"

#include "runtime-stubs/host/cuda/CudaDriver.h"

#include <vector>

namespace warpstack::cuda {
namespace {

enum Attribute {
  MaxThreadsPerBlock = 1,
  WarpSize = 10,
  MultiprocessorCount = 16,
  ComputeCapabilityMajor = 75,
  ComputeCapabilityMinor = 76,
  MaxBlocksPerMultiprocessor = 106,
};
enum JitOption { ErrorLogBuffer = 5, ErrorLogBufferSize = 6 };
constexpr int LimitStackSize = 0;
constexpr int FunctionLocalBytes = 3;
constexpr unsigned StreamNonBlocking = 1;
constexpr unsigned HostAllocDeviceMap = 2;
constexpr unsigned EventDisableTiming = 2;
/// CU_STREAM_PER_THREAD, which names another stream on each thread.
constexpr uintptr_t PerThreadStream = 2;

constexpr int PtxInput = 1;

/// GCC's linker only lays its PTX objects end to end, with a NUL after each.
bool isSeveralPtxObjects(std::string_view text) {
  return text.starts_with("//") &&
         text.find_first_not_of('\0', text.find('\0')) != text.npos;
}

class CudaDevice final : public Device {
public:
  CudaDevice(const Driver &cu, CUdevice device, CUcontext context,
             bool ownsContext)
      : cu(cu), device(device), context(context), ownsContext(ownsContext) {}
  CudaDevice(const CudaDevice &) = delete;
  ~CudaDevice() override {
    if (ownsContext)
      cu.primaryCtxRelease(device);
  }

  Status readProperties() {
    CUresult failure = Success;
    auto attribute = [&](Attribute which) {
      int value = 0;
      if (CUresult code = cu.deviceGetAttribute(&value, which, device))
        failure = code;
      return static_cast<uint32_t>(value);
    };
    facts.architecture =
        "sm_" + std::to_string(10 * attribute(ComputeCapabilityMajor) +
                               attribute(ComputeCapabilityMinor));
    facts.warpSize = attribute(WarpSize);
    facts.multiprocessors = attribute(MultiprocessorCount);
    facts.maxThreadsPerBlock = attribute(MaxThreadsPerBlock);
    facts.maxResidentBlocks =
        facts.multiprocessors * attribute(MaxBlocksPerMultiprocessor);
    return cu.check(failure, "cuDeviceGetAttribute");
  }

  const DeviceProperties &properties() const override { return facts; }

  Status activate() override {
    return cu.check(cu.ctxPushCurrent(context), "cuCtxPushCurrent");
  }

  void deactivate() override {
    CUcontext popped = nullptr;
    cu.ctxPopCurrent(&popped);
  }

  Result<uint64_t> freeMemory() override {
    InContext inContext(*this);
    size_t free = 0;
    size_t total = 0;
    WARPSTACK_TRY(cu.check(cu.memGetInfo(&free, &total), "cuMemGetInfo"));
    return free;
  }

  Result<DeviceAddress> allocate(uint64_t bytes) override {
    return create("cuMemAlloc", cu.memAlloc, bytes);
  }

  void release(DeviceAddress address) override {
    InContext inContext(*this);
    cu.memFree(address);
  }

  Result<MappedMemory> allocateMapped(uint64_t bytes) override {
    auto host =
        create("cuMemHostAlloc", cu.memHostAlloc, bytes, HostAllocDeviceMap);
    WARPSTACK_TRY(host);
    auto mapped = create("cuMemHostGetDevicePointer",
                         cu.memHostGetDevicePointer, *host, 0);
    if (!mapped) {
      cu.memFreeHost(*host);
      return mapped.error();
    }
    return MappedMemory{*host, *mapped};
  }

  void releaseMapped(MappedMemory memory) override {
    InContext inContext(*this);
    cu.memFreeHost(memory.host);
  }

  Status read(void *to, DeviceAddress from, uint64_t bytes) override {
    InContext inContext(*this);
    return cu.check(cu.memcpyDtoH(to, from, bytes), "cuMemcpyDtoH");
  }

  Status write(DeviceAddress to, const void *from, uint64_t bytes) override {
    InContext inContext(*this);
    WARPSTACK_TRY(cu.check(cu.memcpyHtoD(to, from, bytes), "cuMemcpyHtoD"));
    // From pageable memory that call returns once the bytes are staged.
    return waitForStream(nullptr);
  }

  // The default stream would wait for kernels, which may wait for this launch.
  Status readAside(void *to, DeviceAddress from, uint64_t bytes) override {
    InContext inContext(*this);
    auto stream = create("cuStreamCreate", cu.streamCreate, StreamNonBlocking);
    WARPSTACK_TRY(stream);
    Status status = cu.check(cu.memcpyDtoHAsync(to, from, bytes, *stream),
                             "cuMemcpyDtoHAsync");
    if (status)
      status = waitForStream(*stream);
    destroyStream(*stream);
    return status;
  }

  Status writeInOrder(DeviceAddress to, const void *from, uint64_t bytes,
                      StreamHandle stream) override {
    InContext inContext(*this);
    return cu.check(cu.memcpyHtoDAsync(to, from, bytes, stream),
                    "cuMemcpyHtoDAsync");
  }

  Result<ModuleHandle> loadModule(std::span<const std::byte> image) override {
    // The driver takes no size, and reads PTX up to a NUL.
    std::vector<std::byte> terminated(image.begin(), image.end());
    terminated.push_back({});
    char log[2048] = {};
    int options[] = {ErrorLogBuffer, ErrorLogBufferSize};
    void *values[] = {log, reinterpret_cast<void *>(sizeof log - 1)};
    std::string_view text(reinterpret_cast<char *>(terminated.data()),
                          terminated.size());
    auto module = isSeveralPtxObjects(text)
                      ? linkAndLoad(text, options, values)
                      : create("cuModuleLoadDataEx", cu.moduleLoadDataEx,
                               terminated.data(), 2, options, values);
    if (module || !log[0])
      return module;
    Failure error = module.error();
    error.message += std::string(": ") + log;
    return error;
  }

  void unloadModule(ModuleHandle module) override { cu.moduleUnload(module); }

  Result<FunctionHandle> findFunction(ModuleHandle module,
                                      const std::string &name) override {
    return create("cuModuleGetFunction", cu.moduleGetFunction, module,
                  name.c_str());
  }

  Result<std::optional<DeviceRange>>
  findVariable(ModuleHandle module, const std::string &name) override {
    DeviceRange range;
    CUresult code =
        cu.moduleGetGlobal(&range.address, &range.bytes, module, name.c_str());
    if (code == ErrorNotFound)
      return std::optional<DeviceRange>();
    WARPSTACK_TRY(cu.check(code, "cuModuleGetGlobal"));
    return std::optional(range);
  }

  Result<std::vector<Parameter>>
  parametersOf(FunctionHandle function) override {
    std::vector<Parameter> parameters;
    for (Parameter next;; parameters.push_back(next)) {
      Status found =
          cu.callOptional("cuFuncGetParamInfo", function, parameters.size(),
                          &next.offset, &next.bytes);
      if (found)
        continue;
      // The driver has no count, and refuses the index after the last.
      if (found.error().driverCode == ErrorInvalidValue)
        return parameters;
      return found.error();
    }
  }

  Result<uint64_t> hardwareStackLimit() override {
    return create("cuCtxGetLimit", cu.ctxGetLimit, LimitStackSize);
  }

  Status setHardwareStackLimit(uint64_t bytes) override {
    InContext inContext(*this);
    return cu.check(cu.ctxSetLimit(LimitStackSize, bytes), "cuCtxSetLimit");
  }

  Result<uint64_t> entryFrameBytes(FunctionHandle function) override {
    auto bytes = create("cuFuncGetAttribute", cu.funcGetAttribute,
                        FunctionLocalBytes, function);
    WARPSTACK_TRY(bytes);
    return *bytes;
  }

  Result<uint32_t> residentBlocks(FunctionHandle function,
                                  const Geometry &geometry) override {
    auto blocks = create("cuOccupancyMaxActiveBlocksPerMultiprocessor",
                         cu.maxActiveBlocks, function, geometry.threads(),
                         geometry.sharedBytes);
    WARPSTACK_TRY(blocks);
    return *blocks * facts.multiprocessors;
  }

  Status launch(FunctionHandle function, const Geometry &geometry,
                std::span<const std::byte> arguments,
                StreamHandle stream) override {
    size_t size = arguments.size();
    void *extra[] = {reinterpret_cast<void *>(LaunchBufferPointer),
                     const_cast<std::byte *>(arguments.data()),
                     reinterpret_cast<void *>(LaunchBufferSize), &size,
                     reinterpret_cast<void *>(LaunchEnd)};
    const auto &grid = geometry.grid;
    const auto &block = geometry.block;
    return cu.check(cu.launchKernel(function, grid[0], grid[1], grid[2],
                                    block[0], block[1], block[2],
                                    geometry.sharedBytes, stream, nullptr,
                                    size ? extra : nullptr),
                    "cuLaunchKernel");
  }

  Result<StreamHandle> createStream() override {
    return create("cuStreamCreate", cu.streamCreate, 0);
  }

  void destroyStream(StreamHandle stream) override { cu.streamDestroy(stream); }

  Status waitForStream(StreamHandle stream) override {
    return cu.check(cu.streamSynchronize(stream), "cuStreamSynchronize");
  }

  // cuLaunchHostFunc would not call the function after a trap.
  Status callAfter(StreamHandle stream, void (*function)(void *),
                   void *argument) override {
    using Call = std::pair<void (*)(void *), void *>;
    auto *call = new Call(function, argument);
    StreamCallback run = [](StreamHandle, CUresult, void *data) {
      std::unique_ptr<Call> call(static_cast<Call *>(data));
      call->first(call->second);
    };
    CUresult code = cu.streamAddCallback(stream, run, call, 0);
    if (code != Success)
      delete call;
    return cu.check(code, "cuStreamAddCallback");
  }

  bool ordersLaunches(StreamHandle stream) const override {
    return reinterpret_cast<uintptr_t>(stream) != PerThreadStream;
  }

  Result<EventHandle> createEvent() override {
    return create("cuEventCreate", cu.eventCreate, EventDisableTiming);
  }

  void destroyEvent(EventHandle event) override { cu.eventDestroy(event); }

  Status recordEvent(EventHandle event, StreamHandle stream) override {
    return cu.check(cu.eventRecord(event, stream), "cuEventRecord");
  }

  Result<bool> hasHappened(EventHandle event) override {
    CUresult code = cu.eventQuery(event);
    if (code == ErrorNotReady)
      return false;
    WARPSTACK_TRY(cu.check(code, "cuEventQuery"));
    return true;
  }

  Status waitForEvent(EventHandle event) override {
    return cu.check(cu.eventSynchronize(event), "cuEventSynchronize");
  }

private:
  /// libomptarget launches on threads that have no context, or another
  /// device's. Calls that name a stream or an event do not mind.
  struct InContext {
    explicit InContext(const CudaDevice &device) : cu(device.cu) {
      isPushed = cu.currentContext() != device.context &&
                 cu.ctxPushCurrent(device.context) == Success;
    }
    InContext(const InContext &) = delete;
    ~InContext() {
      CUcontext popped = nullptr;
      if (isPushed)
        cu.ctxPopCurrent(&popped);
    }

    const Driver &cu;
    bool isPushed = false;
  };

  /// `objects` ends with a NUL. The two options are those of the error log.
  Result<ModuleHandle> linkAndLoad(std::string_view objects, int *options,
                                   void **values) {
    void *state = nullptr;
    WARPSTACK_TRY(
        cu.check(cu.linkCreate(2, options, values, &state), "cuLinkCreate"));
    std::unique_ptr<void, decltype(cu.linkDestroy)> owner(state,
                                                          cu.linkDestroy);
    for (size_t size = 0; !objects.empty(); objects.remove_prefix(size))
      if (size = objects.find('\0') + 1; size > 1)
        WARPSTACK_TRY(cu.check(
            cu.linkAddData(state, PtxInput, const_cast<char *>(objects.data()),
                           size, nullptr, 0, nullptr, nullptr),
            "cuLinkAddData"));
    void *cubin = nullptr;
    size_t size = 0;
    WARPSTACK_TRY(
        cu.check(cu.linkComplete(state, &cubin, &size), "cuLinkComplete"));
    return create("cuModuleLoadDataEx", cu.moduleLoadDataEx, cubin, 0, nullptr,
                  nullptr);
  }

  /// Calls a driver function whose first parameter receives its result.
  template <typename Value, typename... Parameters, typename... Arguments>
  Result<Value> create(const char *name,
                       CUresult (*function)(Value *, Parameters...),
                       Arguments... arguments) const {
    InContext inContext(*this);
    Value value{};
    WARPSTACK_TRY(cu.check(function(&value, arguments...), name));
    return value;
  }

  const Driver &cu;
  const CUdevice device;
  const CUcontext context;
  const bool ownsContext;
  DeviceProperties facts;
};

Result<std::unique_ptr<Device>> makeDevice(const Driver &cu, CUdevice device,
                                           CUcontext context,
                                           bool ownsContext) {
  auto made = std::make_unique<CudaDevice>(cu, device, context, ownsContext);
  WARPSTACK_TRY(made->readProperties());
  return std::unique_ptr<Device>(std::move(made));
}

} // namespace

Result<int> countDevices() {
  Result<const Driver *> driver = loadDriver();
  WARPSTACK_TRY(driver);
  const Driver &cu = **driver;
  int count = 0;
  WARPSTACK_TRY(cu.check(cu.init(0), "cuInit"));
  WARPSTACK_TRY(cu.check(cu.deviceGetCount(&count), "cuDeviceGetCount"));
  return count;
}

Result<std::unique_ptr<Device>> openDevice(int ordinal) {
  WARPSTACK_TRY(countDevices());
  const Driver &cu = **loadDriver();
  CUdevice device = 0;
  CUcontext context = nullptr;
  WARPSTACK_TRY(cu.check(cu.deviceGet(&device, ordinal), "cuDeviceGet"));
  WARPSTACK_TRY(cu.check(cu.primaryCtxRetain(&context, device),
                         "cuDevicePrimaryCtxRetain"));
  return makeDevice(cu, device, context, /*ownsContext=*/true);
}

Result<std::unique_ptr<Device>> adoptCurrentContext() {
  Result<const Driver *> driver = loadDriver();
  WARPSTACK_TRY(driver);
  const Driver &cu = **driver;
  CUdevice device = 0;
  CUcontext context = nullptr;
  WARPSTACK_TRY(cu.check(cu.ctxGetCurrent(&context), "cuCtxGetCurrent"));
  WARPSTACK_TRY(cu.check(cu.ctxGetDevice(&device), "cuCtxGetDevice"));
  return makeDevice(cu, device, context, /*ownsContext=*/false);
}

} // namespace warpstack::cuda
