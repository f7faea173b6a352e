// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/adapters/cudart/Adapter.h"

#include "runtime-stubs/adapters/cudart/Binding.h"
#include "runtime-stubs/host/FaultMessage.h"

namespace warpstack::cudart {
namespace {

thread_local Code pendingError = Success;

struct Symbols {
  /// Never destroyed: images unregister from destructors.
  static Symbols &get() {
    static Symbols &instance = *new Symbols;
    return instance;
  }

  std::mutex mutex;
  /// Each kernel's image and stub.
  std::vector<std::pair<const void *, const void *>> all;
};

/// `kernel<<<...>>>` drops the code, so the cause is printed, and the code kept
/// for cudaGetLastError. The driver's numbers are the runtime's too.
Verdict fail(const Failure &failure) {
  printError(failure);
  if (failure.driverCode)
    pendingError = failure.driverCode;
  else if (failure.kind == FailureKind::OutOfMemory)
    pendingError = ErrorMemoryAllocation;
  else if (failure.kind == FailureKind::InvalidArgument)
    pendingError = ErrorInvalidConfiguration;
  else if (failure.kind == FailureKind::Incompatible)
    pendingError = ErrorNotSupported;
  else
    pendingError = ErrorLaunchFailure;
  return {true, pendingError};
}

Verdict failAsUnsupported(const BoundKernel &bound, const char *use) {
  return fail({FailureKind::Incompatible,
               "kernel " + demangle(bound.kernel.name) +
                   " needs a soft stack, which it cannot get in " + use +
                   "; launch it with <<<>>> or cudaLaunchKernel"});
}

/// Calls `action` if the kernel needs a stack.
template <typename Action>
Verdict withKernel(const Runtime &runtime, const void *symbol, Action action) {
  auto lock = lockForUse();
  auto bound = findKernel(runtime, symbol);
  if (!bound)
    return fail(bound.error());
  return *bound ? action(**bound) : Verdict{false, Success};
}

} // namespace

Verdict launch(const Runtime &runtime, const Launch &request) {
  return withKernel(runtime, request.symbol, [&](const BoundKernel &bound) {
    // A graph could run the launch at any time, on stacks long since reused.
    int isCapturing = 0;
    if (runtime.streamIsCapturing(request.stream, &isCapturing) == Success &&
        isCapturing)
      return failAsUnsupported(bound, "a stream capture");

    auto extent = [](Dim3 size) { return std::array{size.x, size.y, size.z}; };
    Geometry geometry = {extent(request.grid), extent(request.block),
                         static_cast<uint32_t>(std::min<size_t>(
                             request.sharedBytes, UINT32_MAX))};
    Status status = bound.launcher->launch(
        bound.kernel, geometry, packArguments(bound, request.arguments),
        static_cast<StreamHandle>(request.stream));
    return status ? Verdict{true, Success} : fail(status.error());
  });
}

Verdict refuse(const Runtime &runtime, const void *symbol, const char *use) {
  return withKernel(runtime, symbol, [&](const BoundKernel &bound) {
    return failAsUnsupported(bound, use);
  });
}

void addKernel(const void *image, const void *symbol) {
  std::lock_guard lock(Symbols::get().mutex);
  Symbols::get().all.emplace_back(image, symbol);
}

void removeImage(const void *image) {
  auto removing = lockForRemoval();
  std::lock_guard lock(Symbols::get().mutex);
  std::erase_if(Symbols::get().all,
                [&](const auto &entry) { return entry.first == image; });
  // The driver may give the image's handles to new kernels.
  Registry::get().removeAllKernels();
}

void prepareForCapture(const Runtime &runtime) {
  auto inUse = lockForUse();
  std::unique_lock lock(Symbols::get().mutex);
  auto symbols = Symbols::get().all;
  lock.unlock();
  // A failure will come again if the kernel is ever launched.
  for (const auto &[image, symbol] : symbols)
    (void)findKernel(runtime, symbol);
}

Code observe(Code code) {
  if (code != Success && code != ErrorNotReady)
    Registry::get().printFaults();
  return code;
}

Code lastError(bool clear) {
  return clear ? std::exchange(pendingError, Success) : pendingError;
}

Code allocate(Code (*real)(void **, size_t), void **memory, size_t bytes) {
  return Registry::get().allocateOverStacks(
      ErrorMemoryAllocation, [&] { return real(memory, bytes); });
}

void forgetStream(void *stream) {
  Registry::get().forgetStream(static_cast<StreamHandle>(stream));
}

void forgetDevice() {
  auto lock = lockForRemoval();
  Registry::get().removeContext(currentContext());
}

} // namespace warpstack::cudart
