// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The prebuilt libraries call these, perhaps from the red zone.
#include "runtime-stubs/device/gcc/amdgcn/Console.h"

#include "entry-abi/Entry.h"
#include "runtime-stubs/device/Target.h"

using namespace warpstack;

#pragma omp declare target
extern "C" {

int64_t __real_write(int descriptor, const void *from, size_t count) noexcept;

[[gnu::no_stack_protector]] void __warpstack_end_after_exit() {
  // The console starts with the status, whose upper half exit sets to this.
  constexpr uint32_t Exited = 0xffff;
  const auto *arguments =
      device::at<abi::GcnArguments>(device::kernelArguments());
  if (*device::at<volatile uint32_t>(arguments->console) >> 16 == Exited)
    asm volatile("s_endpgm");
}

[[gnu::no_stack_protector]] int64_t
__warpstack_console_write(int descriptor, const void *from, size_t count) {
  __warpstack_end_after_exit();
  return __real_write(descriptor, from, count);
}
}
#pragma omp end declare target
