// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What can be built on the device's malloc, for the LLVM plugin to link in.
// realloc cannot, since nothing tells a block's size.
#include <stddef.h>

extern "C" {

size_t __warpstack_strnlen(const char *text, size_t limit);

void *__warpstack_calloc(size_t count, size_t itemBytes) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, itemBytes, &bytes))
    return nullptr;
  void *memory = __builtin_malloc(bytes);
  return memory ? __builtin_memset(memory, 0, bytes) : nullptr;
}

char *__warpstack_strndup(const char *text, size_t limit) {
  size_t length = __warpstack_strnlen(text, limit);
  auto *copy = static_cast<char *>(__builtin_malloc(length + 1));
  if (copy) {
    __builtin_memcpy(copy, text, length);
    copy[length] = 0;
  }
  return copy;
}

char *__warpstack_strdup(const char *text) {
  return __warpstack_strndup(text, -1);
}

} // extern "C"
