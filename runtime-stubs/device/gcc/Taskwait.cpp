// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The plugin sends `taskwait nowait` here. libgomp knows the empty task that it
// would make, and ends a chain of those by a recursion with no check. It runs
// one of ours as it does any other.
#pragma omp declare target
extern "C" void GOMP_task(void (*)(void *), void *, void (*)(void *, void *),
                          long, long, bool, unsigned, void **, int, void *);

namespace {
constexpr unsigned HasDependences = 1 << 3;
void doNothing(void *) {}
} // namespace

extern "C" void __warpstack_checked_GOMP_taskwait_depend_nowait(void **depend) {
  GOMP_task(doNothing, nullptr, nullptr, 0, 1, true, HasDependences, depend, 0,
            nullptr);
}
#pragma omp end declare target
