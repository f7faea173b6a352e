// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The properties of kernels, and their occupancy.
#include "cuda/Driver.h"
#include "ptx/Decode.h"

using namespace gpusim;
using namespace gpusim::cuda;

namespace {

/// For a kernel that ptxas has not seen: the most that allows full occupancy.
constexpr unsigned assumedRegisters = 32;
constexpr unsigned registerGranule = 8;

unsigned registersPerWarp(const Kernel &kernel) {
  return alignUp(std::max(kernel.registers, 1U), registerGranule) *
         ptx::warpSize;
}

unsigned blocksPerMultiprocessor(const Kernel &kernel, unsigned threads,
                                 uint64_t sharedBytes) {
  if (threads > kernel.maxThreads() ||
      sharedBytes > kernel.maxDynamicSharedBytes)
    return 0;
  return kernel.module.context->device.multiprocessor.fit(
      kernel.footprint(threads, sharedBytes));
}

uint64_t attributeOf(Driver &driver, const Kernel &kernel,
                     CUfunction_attribute attribute) {
  const ptx::Function &function = kernel.function;
  switch (attribute) {
  case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
    return kernel.maxThreads();
  case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES:
    return kernel.staticSharedBytes;
  case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES:
    return function.frameBytes.value_or(
        ptx::decode(function, driver.settings.seed).localBytes);
  case CU_FUNC_ATTRIBUTE_NUM_REGS:
    return kernel.registers;
  case CU_FUNC_ATTRIBUTE_PTX_VERSION:
    return function.unit->target;
  case CU_FUNC_ATTRIBUTE_BINARY_VERSION:
    return kernel.module.context->device.architecture;
  case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
    return kernel.maxDynamicSharedBytes;
  case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
    return -1;
  case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES:
  case CU_FUNC_ATTRIBUTE_CACHE_MODE_CA:
    return 0;
  }
  throw Failure{CUDA_ERROR_INVALID_VALUE};
}

} // namespace

Kernel::Kernel(Module &module, const ptx::Function &function)
    : module(module), function(function), name(function.name),
      registers(function.registers.value_or(assumedRegisters)),
      staticSharedBytes(ptx::Program::staticSharedBytes(function)),
      maxDynamicSharedBytes(
          maxSharedBytesPerBlock -
          std::min<uint64_t>(staticSharedBytes, maxSharedBytesPerBlock)) {}

unsigned Kernel::maxThreads() const {
  unsigned warps =
      module.context->device.multiprocessor.registers / registersPerWarp(*this);
  unsigned declared = function.maxThreads ? function.maxThreads : UINT32_MAX;
  return std::min({maxThreadsPerBlock, warps * ptx::warpSize, declared});
}

Resources Kernel::footprint(unsigned threads,
                            uint64_t dynamicSharedBytes) const {
  unsigned warps = (threads + ptx::warpSize - 1) / ptx::warpSize;
  return {1, warps, warps * registersPerWarp(*this),
          staticSharedBytes + dynamicSharedBytes};
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute,
                            CUfunction kernel) {
  return enter([&](Driver &driver) {
    out(value) = static_cast<int>(
        attributeOf(driver, driver.kernels[kernel], attribute));
  });
}

CUresult cuFuncSetAttribute(CUfunction kernel, CUfunction_attribute attribute,
                            int value) {
  return enter([&](Driver &driver) {
    const Device &device = driver.kernels[kernel].module.context->device;
    if (attribute == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT)
      return;
    require(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES &&
            value >= 0 &&
            kernel->staticSharedBytes + value <= device.maxOptInSharedBytes());
    kernel->maxDynamicSharedBytes = value;
  });
}

CUresult cuFuncGetParamInfo(CUfunction kernel, size_t index, size_t *offset,
                            size_t *size) {
  return enter([&](Driver &driver) {
    const ptx::Function &function = driver.kernels[kernel].function;
    require(index < function.parameters.size());
    out(offset) = function.parameterOffsets()[index];
    if (size)
      *size = function.parameters[index].size();
  });
}

CUresult cuFuncGetModule(CUmodule *module, CUfunction kernel) {
  return enter(
      [&](Driver &driver) { out(module) = &driver.kernels[kernel].module; });
}

CUresult cuFuncGetName(const char **name, CUfunction kernel) {
  return enter(
      [&](Driver &driver) { out(name) = driver.kernels[kernel].name.c_str(); });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks,
                                                     CUfunction kernel,
                                                     int threads,
                                                     size_t sharedBytes) {
  return enter([&](Driver &driver) {
    require(threads > 0);
    out(blocks) =
        blocksPerMultiprocessor(driver.kernels[kernel], threads, sharedBytes);
  });
}

CUresult cuOccupancyMaxPotentialBlockSize(int *blocks, int *threads,
                                          CUfunction kernel,
                                          CUoccupancyB2DSize sharedBytesFor,
                                          size_t sharedBytes, int threadLimit) {
  return enter([&](Driver &driver) {
    const Device &device = driver.kernels[kernel].module.context->device;
    require(threadLimit >= 0);
    unsigned largest = std::min<unsigned>(
        kernel->maxThreads(), threadLimit ? threadLimit : INT32_MAX);
    out(blocks) = out(threads) = 0;
    unsigned mostThreads = 0;
    for (unsigned size = largest; size != 0;
         size = (size - 1) / ptx::warpSize * ptx::warpSize) {
      unsigned fit = blocksPerMultiprocessor(
          *kernel, size, sharedBytesFor ? sharedBytesFor(size) : sharedBytes);
      if (fit * size > mostThreads) {
        mostThreads = fit * size;
        *threads = size;
        *blocks = fit * device.residency.multiprocessors();
      }
    }
  });
}
