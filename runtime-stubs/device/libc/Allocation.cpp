// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What is built on the heap's own functions.
#include "runtime-stubs/device/libc/Heap.h"

extern "C" {

void *__warpstack_calloc(size_t count, size_t itemBytes) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, itemBytes, &bytes))
    return nullptr;
  void *memory = __warpstack_malloc(bytes);
  return memory ? __builtin_memset(memory, 0, bytes) : nullptr;
}

void *__warpstack_reallocarray(void *memory, size_t count, size_t itemBytes) {
  size_t bytes = 0;
  return __builtin_mul_overflow(count, itemBytes, &bytes)
             ? nullptr
             : __warpstack_realloc(memory, bytes);
}

void *__warpstack_memalign(size_t alignment, size_t bytes) {
  return __warpstack_aligned_alloc(alignment, bytes);
}

int __warpstack_posix_memalign(void **result, size_t alignment, size_t bytes) {
  constexpr int NoMemory = 12, Invalid = 22;
  if (alignment < sizeof(void *) || alignment & (alignment - 1))
    return Invalid;
  void *memory = __warpstack_aligned_alloc(alignment, bytes);
  if (memory)
    *result = memory;
  return memory ? 0 : NoMemory;
}

char *__warpstack_strndup(const char *text, size_t limit) {
  size_t length = 0;
  while (length < limit && text[length])
    ++length;
  auto *copy = static_cast<char *>(__warpstack_malloc(length + 1));
  if (copy) {
    __builtin_memcpy(copy, text, length);
    copy[length] = 0;
  }
  return copy;
}

char *__warpstack_strdup(const char *text) {
  return __warpstack_strndup(text, -1);
}

// libgomp has its own. Under Clang a device has only predefined allocators.
#ifdef __clang__
void *__warpstack_omp_aligned_alloc(size_t alignment, size_t bytes, size_t) {
  return bytes ? __warpstack_aligned_alloc(alignment, bytes) : nullptr;
}
void *__warpstack_omp_alloc(size_t bytes, size_t allocator) {
  return __warpstack_omp_aligned_alloc(1, bytes, allocator);
}
void *__warpstack_omp_calloc(size_t count, size_t itemBytes, size_t) {
  return count && itemBytes ? __warpstack_calloc(count, itemBytes) : nullptr;
}
void *__warpstack_omp_realloc(void *memory, size_t bytes, size_t, size_t) {
  return memory || bytes ? __warpstack_realloc(memory, bytes) : nullptr;
}
void __warpstack_omp_free(void *memory, size_t) { __warpstack_free(memory); }
#endif

} // extern "C"
