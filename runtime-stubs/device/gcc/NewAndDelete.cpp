// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// GCC builds no C++ library for its offload targets. Device code cannot throw,
// so what would throw aborts.
#include <stdlib.h>

#pragma omp declare target

// Weak, since a program may replace any of them.
[[gnu::weak]] void *operator new(size_t bytes) {
  void *memory = malloc(bytes ? bytes : 1);
  if (!memory)
    abort();
  return memory;
}
[[gnu::weak]] void *operator new[](size_t bytes) { return operator new(bytes); }

[[gnu::weak]] void operator delete(void *memory) noexcept { free(memory); }
[[gnu::weak]] void operator delete[](void *memory) noexcept {
  operator delete(memory);
}
[[gnu::weak]] void operator delete(void *memory, size_t) noexcept {
  operator delete(memory);
}
[[gnu::weak]] void operator delete[](void *memory, size_t) noexcept {
  operator delete[](memory);
}

#pragma omp end declare target
