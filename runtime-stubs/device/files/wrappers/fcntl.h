// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Adds the overloads that let CUDA's device code call the file library.
#include_next <fcntl.h>

#if defined(__CUDA__) && !defined(WARPSTACK_CUDA_FCNTL_H)
#define WARPSTACK_CUDA_FCNTL_H
extern "C" {
__attribute__((device)) int open(const char *, int, ...);
__attribute__((device)) int creat(const char *, __mode_t);
}
#endif
