// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Adds the overloads that let CUDA's device code call the file library.
#include_next <sys/stat.h>

#if defined(__CUDA__) && !defined(WARPSTACK_CUDA_SYS_STAT_H)
#define WARPSTACK_CUDA_SYS_STAT_H
extern "C" {
__attribute__((device)) int fstat(int, struct stat *);
__attribute__((device)) int stat(const char *, struct stat *);
__attribute__((device)) int mkdir(const char *, __mode_t);
}
#endif
