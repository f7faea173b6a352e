// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/adapters/libgomp/Teams.h"

#include <algorithm>
#include <cstdlib>

namespace warpstack::gomp {
namespace {

// A request is a word: the device that it is for, what it sets, and the value.
constexpr intptr_t DeviceMask = 0x7f;
constexpr intptr_t ValueFollows = 0x80;
constexpr intptr_t KindMask = 0xff00;
constexpr intptr_t NumTeams = 0x100;
constexpr intptr_t ThreadLimit = 0x200;
constexpr int ValueShift = 16;

constexpr uint32_t DefaultPoolBytes = 8 * 1024;
constexpr int64_t DefaultWarps = 8;
/// The length of libgcc's __nvptx_stacks.
constexpr int64_t MostWarps = 32;

/// Zero or less leaves the choice to the plugin.
int64_t findRequest(void **requests, intptr_t kind) {
  int64_t found = 0;
  while (requests && *requests) {
    auto word = reinterpret_cast<intptr_t>(*requests++);
    intptr_t value = word & ValueFollows
                         ? reinterpret_cast<intptr_t>(*requests++)
                         : word >> ValueShift;
    if ((word & DeviceMask) == 0 && (word & KindMask) == kind)
      found = value;
  }
  return found;
}

} // namespace

// An OpenMP thread is a warp. libgomp's device code runs the teams that the
// grid has no block for, one after another.
Geometry chooseGeometry(void **requests, const StockKernel &kernel,
                        const DeviceProperties &device,
                        uint32_t registersPerMultiprocessor) {
  int64_t warps = findRequest(requests, ThreadLimit);
  warps = std::min({warps > 0 ? warps : DefaultWarps, MostWarps,
                    int64_t{kernel.maxThreadsPerBlock} / device.warpSize});

  int64_t registersPerBlock =
      std::max<int64_t>(warps * device.warpSize * kernel.registersPerThread, 1);
  int64_t resident =
      std::max<int64_t>(registersPerMultiprocessor / registersPerBlock, 1) *
      device.multiprocessors;
  int64_t teams = findRequest(requests, NumTeams);
  teams = teams > 0 ? std::min(teams, resident) : resident;
  return {{static_cast<uint32_t>(teams), 1, 1},
          {device.warpSize, static_cast<uint32_t>(warps), 1}};
}

uint32_t sharedPoolBytes() {
  static const uint32_t bytes = [] {
    const char *text = secure_getenv("GOMP_NVPTX_LOWLAT_POOL");
    char *end = nullptr;
    uint64_t given = text ? std::strtoull(text, &end, 10) : UINT64_MAX;
    // The stock plugin has complained of any other value.
    return given <= UINT32_MAX && *end == 0 ? given : DefaultPoolBytes;
  }();
  return bytes;
}

} // namespace warpstack::gomp
