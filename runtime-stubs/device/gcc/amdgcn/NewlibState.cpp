// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The newlib of the oldest GCC aborts if it is asked for its state while the
// stack pointer is above that. So a stack that grows asks first, and keeps the
// answer.
#pragma omp declare target
#include "runtime-stubs/device/Target.h"

using namespace warpstack;

extern "C" void *__real___getreent() noexcept;

extern "C" [[gnu::no_stack_protector]] void *__wrap___getreent() {
  abi::Segment *segment = device::latestSegment();
  return segment ? device::at<void>(device::wayBack(*segment).newlibState)
                 : __real___getreent();
}
#pragma omp end declare target
