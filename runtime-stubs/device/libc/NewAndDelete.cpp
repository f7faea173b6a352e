// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Every form of `new` and `delete`. Device code cannot throw, so what would
// throw traps, and the host then says that the heap is spent.
#include "runtime-stubs/device/libc/Heap.h"
#include "runtime-stubs/device/libc/Names.h"

namespace {

void *orTrap(void *memory) {
  if (!memory)
    __builtin_trap();
  return memory;
}

using NoThrow = const void *;

} // namespace

// A program may replace the plain forms alone, so the others go through those.
#define WARPSTACK_OTHER_FORMS(create, destroy)                                 \
  void *WARPSTACK_DEFINES(create##RKSt9nothrow_t)(size_t bytes, NoThrow) {     \
    return __warpstack_malloc(bytes);                                          \
  }                                                                            \
  void *WARPSTACK_DEFINES(create##St11align_val_t)(size_t bytes,               \
                                                   size_t alignment) {         \
    return orTrap(__warpstack_aligned_alloc(alignment, bytes));                \
  }                                                                            \
  void *WARPSTACK_DEFINES(create##St11align_val_tRKSt9nothrow_t)(              \
      size_t bytes, size_t alignment, NoThrow) {                               \
    return __warpstack_aligned_alloc(alignment, bytes);                        \
  }                                                                            \
  void WARPSTACK_DEFINES(destroy##m)(void *memory, size_t) {                   \
    WARPSTACK_LIBC(destroy)(memory);                                           \
  }                                                                            \
  void WARPSTACK_DEFINES(destroy##RKSt9nothrow_t)(void *memory, NoThrow) {     \
    WARPSTACK_LIBC(destroy)(memory);                                           \
  }                                                                            \
  void WARPSTACK_DEFINES(destroy##St11align_val_t)(void *memory, size_t) {     \
    __warpstack_free(memory);                                                  \
  }                                                                            \
  void WARPSTACK_DEFINES(destroy##mSt11align_val_t)(void *memory, size_t,      \
                                                    size_t) {                  \
    __warpstack_free(memory);                                                  \
  }

extern "C" {

void *WARPSTACK_DEFINES(_Znwm)(size_t bytes) {
  return orTrap(__warpstack_malloc(bytes));
}
void *WARPSTACK_DEFINES(_Znam)(size_t bytes) {
  return WARPSTACK_LIBC(_Znwm)(bytes);
}
void WARPSTACK_DEFINES(_ZdlPv)(void *memory) { __warpstack_free(memory); }
void WARPSTACK_DEFINES(_ZdaPv)(void *memory) { WARPSTACK_LIBC(_ZdlPv)(memory); }

WARPSTACK_OTHER_FORMS(_Znwm, _ZdlPv)
WARPSTACK_OTHER_FORMS(_Znam, _ZdaPv)

extern const char WARPSTACK_DEFINES(_ZSt7nothrow) = 0;

} // extern "C"
