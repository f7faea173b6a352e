// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the C++ front ends call for objects of static storage.
#include "runtime-stubs/device/Target.h"
#include "runtime-stubs/device/libc/Names.h"

using namespace warpstack::device;

extern "C" {

void WARPSTACK_DEFINES(__cxa_pure_virtual)() { __builtin_trap(); }

void *WARPSTACK_DEFINES(__dso_handle);
/// libstdc++ counts references atomically while this is zero.
char WARPSTACK_DEFINES(__libc_single_threaded);

// A unit that only includes <iostream> calls these. A use of a stream is
// refused.
void WARPSTACK_DEFINES(_ZNSt8ios_base4InitC1Ev)(void *) {}
void WARPSTACK_DEFINES(_ZNSt8ios_base4InitD1Ev)(void *) {}

// A guard's first word says that its object is ready, and the second is a lock.
int WARPSTACK_DEFINES(__cxa_guard_try)(uint32_t *guard) {
  return exchangeIfEqual(guard + 1, 0U, 1U) == 0;
}
int WARPSTACK_DEFINES(__cxa_guard_is_done)(uint32_t *guard) {
  uint32_t isDone = loadFresh(guard);
  fenceDevice();
  return static_cast<int>(isDone);
}
void WARPSTACK_DEFINES(__cxa_guard_finish)(uint32_t *guard) {
  fenceDevice();
  fetchAndOr(guard, 1);
}

// Under Clang a thread is a lane, and passes/control/StaticGuards.h has it
// wait.
#ifndef __clang__
int WARPSTACK_DEFINES(__cxa_guard_acquire)(uint32_t *guard) {
  while (!__cxa_guard_is_done(guard))
    if (__cxa_guard_try(guard))
      return 1;
  return 0;
}
void WARPSTACK_DEFINES(__cxa_guard_release)(uint32_t *guard) {
  __cxa_guard_finish(guard);
}
#else
/// A local static object is destroyed only with --main-on-device.
int __warpstack___cxa_atexit(void (*)(void *), void *, void *) { return 0; }
#endif

} // extern "C"
