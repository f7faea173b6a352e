// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Adds the overloads that let CUDA's device code call the file library.
#include_next <unistd.h>

#if defined(__CUDA__) && !defined(WARPSTACK_CUDA_UNISTD_H)
#define WARPSTACK_CUDA_UNISTD_H
extern "C" {
__attribute__((device)) int close(int);
__attribute__((device)) ssize_t read(int, void *, size_t);
__attribute__((device)) ssize_t write(int, const void *, size_t);
__attribute__((device)) ssize_t pread(int, void *, size_t, __off_t);
__attribute__((device)) ssize_t pwrite(int, const void *, size_t, __off_t);
__attribute__((device)) off_t lseek(int, __off_t, int);
__attribute__((device)) int ftruncate(int, __off_t);
__attribute__((device)) int fsync(int);
__attribute__((device)) int fdatasync(int);
__attribute__((device)) int rmdir(const char *);
__attribute__((device)) int unlink(const char *);
}
#endif
