// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Adds the overloads that let CUDA's device code call the file library.
#include_next <errno.h>

#if defined(__CUDA__) && !defined(WARPSTACK_CUDA_ERRNO_H)
#define WARPSTACK_CUDA_ERRNO_H
extern "C" {
__attribute__((device)) int *__errno_location(void);
}
#endif
