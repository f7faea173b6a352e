// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/HardwareStack.h"

#include "entry-abi/FileService.h"
#include "entry-abi/LaunchBlock.h"

#include <algorithm>

namespace warpstack {
namespace {

/// The default of NVIDIA's driver.
constexpr uint64_t UsualHardwareStack = 1024;

} // namespace

HardwareStackPlan planHardwareStack(const Kernel &kernel, uint64_t chosen,
                                    std::optional<uint64_t> setting) {
  if (kernel.facts.hasStaticStack)
    return {0, setting.value_or(0)};
  const abi::Tag &tag = kernel.tag;
  uint64_t calls = kernel.facts.callStackBytes;
  uint64_t bytes = setting.value_or(chosen) + tag.extraHardwareStackBytes;
  uint64_t files =
      tag.requirements & abi::FileService ? abi::FileLibraryStackBytes : 0;
  if (!(tag.traits & abi::GuardsHardwareStack))
    return {0, std::max(bytes + files, calls)};

  // A recursion may start at the end of the deepest calls, and they may follow
  // its last guard. The guards measure from the entry's frame.
  uint64_t guarded =
      setting ? bytes : std::max(bytes, calls + UsualHardwareStack);
  uint64_t margin = kernel.frameBytes + abi::HardwareStackMargin + files;
  return {guarded, guarded + std::max(margin, calls)};
}

} // namespace warpstack
