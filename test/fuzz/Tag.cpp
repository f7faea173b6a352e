// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A tag and the stacks that are planned from it, then a fault record.
#include "runtime-stubs/host/FaultMessage.h"
#include "runtime-stubs/host/Kernel.h"
#include "runtime-stubs/host/StackPlan.h"
#include "test/fuzz/Target.h"

void warpstack::fuzz::run(std::string_view input) {
  Result<abi::Tag> tag = parseTag(std::as_bytes(std::span(input)));
  if (!tag)
    return require(!tag.error().message.empty(), "a refusal says why");
  require(take<abi::Tag>(input).abiVersion <= abi::CurrentVersion,
          "a later version is refused");

  StackRequest request = {};
  request.tag = *tag;
  request.geometry.grid = {take<uint32_t>(input) | 1, 1, 1};
  request.geometry.block = {1U + take<uint16_t>(input) % 1024, 1, 1};
  request.residentBlocks = take<uint16_t>(input);
  StackPlan plan = planStacks(request);
  require(plan.bytesPerWarp && plan.bytesPerWarp % abi::StackAlignment == 0,
          "stacks are aligned");
  require(plan.bytesPerWarp >= tag->reservedStackBytes,
          "a stack has its reserved bytes");
  require(plan.minimumSlots >= 1 && plan.minimumSlots <= plan.wantedSlots,
          "a launch has a slot");
  uint64_t bytes = plan.bytesFor(plan.wantedSlots);
  require(bytes == UINT64_MAX || plan.slotsIn(bytes) == plan.wantedSlots,
          "the bytes for some slots hold those slots");

  Failure fault = describeFault(take<abi::FaultRecord>(input), {"fuzzed"});
  require(fault.message.find("fuzzed") != std::string::npos,
          "a fault names its kernel");
}
