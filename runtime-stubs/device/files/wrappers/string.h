// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Adds the overloads that let CUDA's device code call the file library.
#include_next <string.h>

#if defined(__CUDA__) && !defined(WARPSTACK_CUDA_STRING_H)
#define WARPSTACK_CUDA_STRING_H
extern "C" {
__attribute__((device)) char *strerror(int);
}
#endif
