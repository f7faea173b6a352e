// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The plugin sends each task here. If libgomp does not defer it, it puts the
// task's copies on the stack, with no check.
#pragma omp declare target
#include "runtime-stubs/device/gcc/Room.h"

using Body = void (*)(void *);
using Copier = void (*)(void *, void *);

extern "C" void GOMP_task(Body, void *, Copier, long, long, bool, unsigned,
                          void **, int, void *);

extern "C" void __warpstack_checked_GOMP_task(Body body, void *data,
                                              Copier copier, long copyBytes,
                                              long alignment, bool mayDefer,
                                              unsigned flags, void **depend,
                                              int priority, void *detach) {
  // So few fit the red zone.
  constexpr unsigned long FewBytes = 256;
  unsigned long bytes = copyBytes + alignment;
  if (copier && bytes > FewBytes)
    warpstack::device::withRoomFor(bytes, [=] {
      GOMP_task(body, data, copier, copyBytes, alignment, mayDefer, flags,
                depend, priority, detach);
    });
  else
    GOMP_task(body, data, copier, copyBytes, alignment, mayDefer, flags, depend,
              priority, detach);
}
#pragma omp end declare target
