// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "hsa/Status.h"

#include "core/Text.h"

namespace gpusim::hsa {

void refuse(Status status, const std::string &reason) {
  report(reason);
  throw Failure{status};
}

GPUSIM_HSA_API Status hsa_status_string(Status status, const char **text) {
  constexpr std::pair<Status, const char *> texts[] = {
      {Success, "no error"},
      {InvalidPool, "the memory pool is invalid"},
      {ApertureViolation, "a kernel reached beyond one of its segments"},
      {IllegalInstruction, "a kernel executed an illegal instruction"},
      {MemoryFault, "a kernel made an invalid memory access"},
      {InvalidArgument, "an argument is invalid"},
      {InvalidQueueCreation, "the agent has no queue of that kind"},
      {InvalidAllocation, "the allocation is invalid"},
      {InvalidAgent, "the agent is invalid"},
      {InvalidRegion, "the memory region is invalid"},
      {InvalidSignal, "the signal is invalid"},
      {InvalidQueue, "the queue is invalid"},
      {OutOfResources, "out of resources"},
      {InvalidPacket, "the packet is malformed"},
      {NotInitialized, "the runtime is not initialized"},
      {IncompatibleArguments, "the arguments do not fit together"},
      {InvalidIsa, "the code does not suit the agent"},
      {InvalidCodeObject, "the code object is invalid"},
      {InvalidExecutable, "the executable is invalid"},
      {FrozenExecutable, "the executable is frozen"},
      {InvalidSymbolName, "there is no symbol of that name"},
      {HardwareException, "a kernel raised a hardware exception"}};
  if (!text)
    return InvalidArgument;
  *text = "unknown error";
  for (auto [known, description] : texts)
    if (known == status)
      *text = description;
  return Success;
}

} // namespace gpusim::hsa
