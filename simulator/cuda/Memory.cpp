// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Allocating and freeing memory.
#include "core/Text.h"
#include "cuda/Driver.h"

using namespace gpusim;
using namespace gpusim::cuda;

namespace {

constexpr uint64_t allocationAlignment = 256;

void countUse(Driver &driver, Context &context, uint64_t bytes) {
  context.usedBytes += bytes;
  context.device.usedBytes += bytes;
  uint64_t total = 0;
  for (const Device &each : driver.devices)
    total += each.usedBytes;
  driver.counters.deviceBytesPeak =
      std::max(driver.counters.deviceBytesPeak, total);
}

CUdeviceptr allocateOnDevice(Driver &driver, Context &context, MemoryKind kind,
                             size_t size) {
  require(size != 0);
  driver.refuseDuringCapture();
  require(size <= driver.freeBytes(context.device), CUDA_ERROR_OUT_OF_MEMORY);
  Allocation &block =
      driver.memory.allocate(kind, context.owner(), size, allocationAlignment);
  ++driver.counters.deviceAllocations;
  if (kind == MemoryKind::Managed) {
    block.usedPages.resize((size - 1) / Allocation::managedPageBytes + 1);
    block.onFirstUse = [&](uint64_t bytes) {
      countUse(driver, context, bytes);
    };
  } else {
    countUse(driver, context, block.usedBytes = size);
  }
  return block.base;
}

bool isOnDevice(MemoryKind kind) {
  return kind == MemoryKind::Device || kind == MemoryKind::Managed;
}

/// The allocation that starts at `base`, if it is of the kind given. Managed
/// memory counts as device memory.
const Allocation *findBlock(Driver &driver, CUdeviceptr base, MemoryKind kind) {
  const Allocation *block = driver.memory.find(base);
  bool matches =
      block && block->base == base &&
      (isOnDevice(kind) ? isOnDevice(block->kind) : block->kind == kind);
  return matches ? block : nullptr;
}

void requireBlock(Driver &driver, CUdeviceptr base, MemoryKind kind) {
  if (!findBlock(driver, base, kind))
    refuse(CUDA_ERROR_INVALID_VALUE,
           concat("cannot free ", hex(base),
                  ": no allocation of that kind starts there"));
}

void release(Driver &driver, CUdeviceptr base, MemoryKind kind) {
  const Allocation *block = findBlock(driver, base, kind);
  if (!block)
    return;
  for (const auto &[handle, context] : driver.contexts.objects) {
    if (context->id == block->owner.context && isOnDevice(kind)) {
      context->usedBytes -= block->usedBytes;
      context->device.usedBytes -= block->usedBytes;
    }
  }
  driver.memory.release(base);
}

/// Like the driver, this first waits for all work that could use the memory.
void waitAndRelease(Driver &driver, CUdeviceptr base, MemoryKind kind) {
  Context &current = driver.context();
  requireBlock(driver, base, kind);
  driver.refuseDuringCapture();
  std::vector<Milestone> work;
  for (const auto &[handle, context] : driver.contexts.objects)
    if (context.get() == &current ||
        context->id == driver.memory.find(base)->owner.context)
      std::ranges::copy(context->allWork(), std::back_inserter(work));
  driver.wait(current, work);
  release(driver, base, kind);
}

CUdeviceptr addressOf(const void *pointer) {
  return reinterpret_cast<CUdeviceptr>(pointer);
}

} // namespace

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t size) {
  return cuMemAllocAsync(address, size, nullptr);
}

CUresult cuMemAllocAsync(CUdeviceptr *address, size_t size, CUstream stream) {
  return enter([&](Driver &driver) {
    CUdeviceptr &result = out(address);
    result = allocateOnDevice(driver, *driver.stream(stream).context,
                              MemoryKind::Device, size);
  });
}

CUresult cuMemAllocManaged(CUdeviceptr *address, size_t size, unsigned) {
  return enter([&](Driver &driver) {
    CUdeviceptr &result = out(address);
    result =
        allocateOnDevice(driver, driver.context(), MemoryKind::Managed, size);
  });
}

CUresult cuMemFree_v2(CUdeviceptr address) {
  return enter([&](Driver &driver) {
    if (address != 0)
      waitAndRelease(driver, address, MemoryKind::Device);
  });
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  return enter([&](Driver &driver) {
    Stream &queue = driver.stream(stream);
    requireBlock(driver, address, MemoryKind::Device);
    queue.context->submitOnce(queue, [&driver, address] {
      release(driver, address, MemoryKind::Device);
    });
  });
}

CUresult cuMemAllocHost_v2(void **pointer, size_t size) {
  return cuMemHostAlloc(pointer, size, 0);
}

CUresult cuMemHostAlloc(void **pointer, size_t size, unsigned) {
  return enter([&](Driver &driver) {
    Owner owner = driver.context().owner();
    out(pointer) = nullptr;
    if (size != 0)
      *pointer =
          driver.memory
              .allocate(MemoryKind::Pinned, owner, size, allocationAlignment)
              .bytes.data;
  });
}

CUresult cuMemFreeHost(void *pointer) {
  return enter([&](Driver &driver) {
    if (pointer)
      waitAndRelease(driver, addressOf(pointer), MemoryKind::Pinned);
  });
}

CUresult cuMemHostRegister(void *pointer, size_t size, unsigned flags) {
  return cuMemHostRegister_v2(pointer, size, flags);
}

CUresult cuMemHostRegister_v2(void *pointer, size_t size, unsigned) {
  return enter([&](Driver &driver) {
    require(pointer && size != 0);
    require(driver.memory.registerHost(driver.context().owner(), pointer, size),
            CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
  });
}

CUresult cuMemHostUnregister(void *pointer) {
  return enter([&](Driver &driver) {
    require(findBlock(driver, addressOf(pointer), MemoryKind::Registered),
            CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
    waitAndRelease(driver, addressOf(pointer), MemoryKind::Registered);
  });
}

CUresult cuMemHostGetDevicePointer_v2(CUdeviceptr *address, void *pointer,
                                      unsigned flags) {
  return enter([&](Driver &driver) {
    driver.context();
    const Allocation *block = driver.memory.find(addressOf(pointer));
    require(flags == 0 && block && block->isHostVisible());
    out(address) = addressOf(pointer);
  });
}

CUresult cuMemGetAddressRange_v2(CUdeviceptr *base, size_t *size,
                                 CUdeviceptr address) {
  return enter([&](Driver &driver) {
    driver.context();
    const Allocation *block = driver.memory.find(address);
    require(block, CUDA_ERROR_NOT_FOUND);
    if (base)
      *base = block->base;
    if (size)
      *size = block->size;
  });
}

CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute,
                               CUdeviceptr address) {
  return enter([&](Driver &driver) {
    const Allocation *block = driver.memory.find(address);
    require(value && block);
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      *static_cast<CUmemorytype *>(value) =
          block->isHostMapped() ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
      return;
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      require(block->isHostVisible());
      [[fallthrough]];
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
      *static_cast<CUdeviceptr *>(value) = address;
      return;
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
      *static_cast<unsigned *>(value) = block->kind == MemoryKind::Managed;
      return;
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      *static_cast<unsigned *>(value) = block->owner.device;
      return;
    }
    refuse(
        CUDA_ERROR_NOT_SUPPORTED,
        concat("the pointer attribute ", int{attribute}, " is not simulated"));
  });
}

CUresult cuMemGetInfo_v2(size_t *free, size_t *total) {
  return enter([&](Driver &driver) {
    const Device &device = driver.context().device;
    if (free)
      *free = driver.freeBytes(device);
    if (total)
      *total = driver.settings.memoryBytes;
  });
}
