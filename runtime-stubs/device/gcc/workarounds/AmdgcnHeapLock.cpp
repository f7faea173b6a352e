// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// newlib's lock of the heap has GCC's release, which does not wait for earlier
// stores. A wave of another team then finds a stale heap, or a stale owner.
#pragma omp declare target
#include "runtime-stubs/device/Target.h"

using namespace warpstack;

namespace {

/// The address of the holder's state in newlib, or zero.
uint64_t holder;
/// realloc takes the lock, and then calls malloc.
uint32_t depth;

} // namespace

extern "C" [[gnu::no_stack_protector]] void
__wrap___malloc_lock(uint64_t state) {
  for (uint64_t other;
       (other = __sync_val_compare_and_swap(&holder, 0, state)) &&
       other != state;)
    asm volatile("s_sleep 1");
  device::fenceDevice();
  ++depth;
}

extern "C" [[gnu::no_stack_protector]] void
__wrap___malloc_unlock(uint64_t state) {
  if (--depth)
    return;
  device::fenceDevice();
  __sync_val_compare_and_swap(&holder, state, 0);
}
#pragma omp end declare target
