// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstring>
#include <string>

#define GPUSIM_HSA_API extern "C" [[gnu::visibility("default")]]

namespace gpusim::hsa {

enum Status : int {
  Success = 0,
  InvalidPool = 40,
  ApertureViolation = 41,
  IllegalInstruction = 42,
  MemoryFault = 43,
  UnknownError = 0x1000,
  InvalidArgument = 0x1001,
  InvalidQueueCreation = 0x1002,
  InvalidAllocation = 0x1003,
  InvalidAgent = 0x1004,
  InvalidRegion = 0x1005,
  InvalidSignal = 0x1006,
  InvalidQueue = 0x1007,
  OutOfResources = 0x1008,
  InvalidPacket = 0x1009,
  NotInitialized = 0x100b,
  IncompatibleArguments = 0x100d,
  InvalidIsa = 0x100f,
  InvalidCodeObject = 0x1010,
  InvalidExecutable = 0x1011,
  FrozenExecutable = 0x1012,
  InvalidSymbolName = 0x1013,
  HardwareException = 0x1016,
};

/// Makes the current call return `status`, or the current packet fail with it.
struct Failure {
  Status status;
};

inline void require(bool condition, Status status = InvalidArgument) {
  if (!condition)
    throw Failure{status};
}

/// Throws a Failure, and prints why.
[[noreturn]] void refuse(Status status, const std::string &reason);

/// Stores the answer to a query, as a T.
template <typename T>
void answer(void *result, const T &value) {
  require(result != nullptr);
  std::memcpy(result, &value, sizeof(T));
}

} // namespace gpusim::hsa
