// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Where the HSA back end's launches go. A stream builds the packet, since one
// that an offload runtime began must be finished differently from our own.
#pragma once

#include "entry-abi/BlockContext.h"
#include "runtime-stubs/host/hsa/Dispatches.h"

namespace warpstack::hsa {

constexpr uint32_t GroupBytesPerComputeUnit = 64 * 1024;

/// What a packet needs to know of a kernel.
struct KernelCode {
  uint64_t object = 0;
  /// The whole kernarg segment, hidden arguments included.
  uint32_t argumentBytes = 0;
  /// For each lane, with the hardware stack if the kernel's use is not static.
  uint32_t privateBytes = 0;
  /// These two are zero if another library loaded the code object. Its packets
  /// count the static group memory with the launch's own.
  uint32_t groupBytes = 0;
  unsigned codeObjectVersion = 0;
  /// From GFX10 on, a kernel chooses the size of its waves, and whether two
  /// compute units share their room for its workgroups.
  uint32_t lanes = 64;
  uint32_t computeUnits = 1;

  /// A workgroup's whole group segment.
  uint64_t groupBytesFor(const Geometry &geometry) const {
    uint64_t bytes = uint64_t{groupBytes} + geometry.sharedBytes;
    uint64_t more = abi::groupBytesWithContext(bytes);
    bool addsContext = geometry.context == BlockContext::IfRoom
                           ? more <= GroupBytesPerComputeUnit
                           : geometry.context == BlockContext::Needed;
    return addsContext && bytes < UINT32_MAX / 2 ? more : bytes;
  }
};

class Stream {
public:
  virtual ~Stream() = default;

  /// `arguments` are the explicit ones: the kernel's own and any appended.
  virtual Status launch(const KernelCode &code, const Geometry &geometry,
                        std::span<const std::byte> arguments) = 0;
  virtual bool ordersLaunches() const = 0;

  StreamHandle handle() { return reinterpret_cast<StreamHandle>(this); }
};

/// A queue of our own, whose kernels run one after another.
Result<std::unique_ptr<Stream>> createQueueStream(const Agent &agent,
                                                  Dispatches &dispatches);

} // namespace warpstack::hsa
