// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Initialization, error texts, and the properties of devices.
#include "core/Text.h"
#include "cuda/Driver.h"

#include <cstdio>
#include <cstring>

using namespace gpusim;
using namespace gpusim::cuda;

namespace {

struct ErrorText {
  CUresult code;
  const char *name;
  const char *description;
};

constexpr ErrorText errorTexts[] = {{CUDA_SUCCESS, "CUDA_SUCCESS", "no error"},
#define GPUSIM_TEXT(name, value, text)                                         \
  {CUDA_ERROR_##name, "CUDA_ERROR_" #name, text},
                                    GPUSIM_CUDA_ERRORS(GPUSIM_TEXT)
#undef GPUSIM_TEXT
};

CUresult describeError(CUresult error, const char *ErrorText::*field,
                       const char **text) {
  const auto *found = std::ranges::find(errorTexts, error, &ErrorText::code);
  bool known = found != std::end(errorTexts);
  if (text)
    *text = known ? found->*field : nullptr;
  return text && known ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

void configure(Driver &driver) {
  try {
    driver.settings = Settings::fromEnvironment();
  } catch (const std::invalid_argument &error) {
    refuse(CUDA_ERROR_INVALID_VALUE, error.what());
  }
  driver.devices.clear();
  for (const std::string &name : driver.settings.devices)
    if (name.starts_with("sm_"))
      driver.devices.emplace_back(driver.devices.size(),
                                  *parseUnsigned(name.substr(3)),
                                  driver.settings.multiprocessors);
  driver.initialized = !driver.devices.empty();
  require(driver.initialized, CUDA_ERROR_NO_DEVICE);
}

/// A feature that is not listed is one that the device lacks.
uint64_t attributeOf(const Device &device, int attribute) {
  const Resources &each = device.multiprocessor;
  const std::pair<int, uint64_t> attributes[] = {
      {1, maxThreadsPerBlock},
      {2, maxBlockExtents[0]},
      {3, maxBlockExtents[1]},
      {4, maxBlockExtents[2]},
      {5, maxGridExtents[0]},
      {6, maxGridExtents[1]},
      {7, maxGridExtents[2]},
      {8, maxSharedBytesPerBlock},
      {9, 64 << 10}, // Constant memory.
      {10, ptx::warpSize},
      {11, INT32_MAX},      // Pitch.
      {12, each.registers}, // For each block.
      {13, 1'000'000},      // Clock rate, in kHz.
      {15, true},           // Copies overlap kernels.
      {16, device.residency.multiprocessors()},
      {19, true},               // Maps host memory.
      {31, true},               // Runs kernels concurrently.
      {33, device.ordinal + 1}, // PCI bus.
      {39, each.warps * ptx::warpSize},
      {40, 2},    // Copy engines.
      {41, true}, // Unified addressing.
      {75, device.architecture / 10},
      {76, device.architecture % 10},
      {81, each.sharedBytes},
      {82, each.registers},
      {83, true}, // Managed memory.
      {89, true}, // The host may use managed memory while kernels run.
      {91, true}, // Registered memory has the same address on the device.
      {95, true}, // Cooperative launches.
      {97, device.maxOptInSharedBytes()},
      {99, true}, // Registers host memory.
      {106, each.blocks}};
  constexpr int lastAttribute = 147;
  require(attribute >= 1 && attribute <= lastAttribute);
  for (auto [number, value] : attributes)
    if (number == attribute)
      return value;
  return 0;
}

} // namespace

CUresult cuInit(unsigned flags) {
  return enter(
      [&](Driver &driver) {
        require(flags == 0);
        // A program can change the settings whenever it has no context.
        if (driver.contexts.objects.empty())
          configure(driver);
      },
      Needs::Nothing);
}

CUresult cuDriverGetVersion(int *version) {
  return enter([&](Driver &) { out(version) = 13000; }, Needs::Nothing);
}

CUresult cuGetErrorName(CUresult error, const char **name) {
  return describeError(error, &ErrorText::name, name);
}

CUresult cuGetErrorString(CUresult error, const char **text) {
  return describeError(error, &ErrorText::description, text);
}

CUresult cuDeviceGetCount(int *count) {
  return enter([&](Driver &driver) { out(count) = driver.devices.size(); });
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  return enter(
      [&](Driver &driver) { out(device) = driver.device(ordinal).ordinal; });
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device) {
  return enter([&](Driver &driver) {
    require(name && size > 0);
    std::snprintf(name, size, "Simulated sm_%u",
                  driver.device(device).architecture);
  });
}

CUresult cuDeviceGetUuid(void *uuid, CUdevice device) {
  return cuDeviceGetUuid_v2(uuid, device);
}

CUresult cuDeviceGetUuid_v2(void *uuid, CUdevice device) {
  return enter([&](Driver &driver) {
    require(uuid != nullptr);
    char bytes[16] = "gpusim";
    bytes[15] = static_cast<char>(driver.device(device).ordinal);
    std::memcpy(uuid, bytes, sizeof bytes);
  });
}

CUresult cuDeviceGetAttribute(int *value, int attribute, CUdevice device) {
  return enter([&](Driver &driver) {
    out(value) = attributeOf(driver.device(device), attribute);
  });
}

CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice device) {
  return enter([&](Driver &driver) {
    driver.device(device);
    out(bytes) = driver.settings.memoryBytes;
  });
}

CUresult cuDeviceCanAccessPeer(int *can, CUdevice device, CUdevice peer) {
  return enter([&](Driver &driver) {
    driver.device(device);
    driver.device(peer);
    out(can) = false;
  });
}
