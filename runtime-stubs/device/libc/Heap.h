// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The device's heap, for the rest of the library.
#pragma once

#include <stddef.h>

extern "C" {
void *__warpstack_malloc(size_t bytes);
void *__warpstack_aligned_alloc(size_t alignment, size_t bytes);
void *__warpstack_realloc(void *memory, size_t bytes);
void __warpstack_free(void *memory);
}
