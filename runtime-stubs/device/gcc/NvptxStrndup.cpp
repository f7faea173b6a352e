// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// nvptx's build of newlib lacks this function.
#include <stdlib.h>
#include <string.h>

#pragma omp declare target
extern "C" [[gnu::weak]] char *strndup(const char *text,
                                       size_t limit) noexcept {
  size_t length = strnlen(text, limit);
  auto *copy = static_cast<char *>(malloc(length + 1));
  if (copy)
    static_cast<char *>(memcpy(copy, text, length))[length] = 0;
  return copy;
}
#pragma omp end declare target
