// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// `warpstack cc` puts this folder in front of the C library's headers.
#include_next <stdio.h>

// Without this, a target region takes the host's stdout for a pointer to an
// array that is not mapped.
#if defined(_OPENMP) && !defined(WARPSTACK_STREAMS_ON_TARGET)
#define WARPSTACK_STREAMS_ON_TARGET
#if defined(__clang__) || __GNUC__ < 15
#pragma omp declare target(stdin, stdout, stderr)
#else
// After that form, GCC would refuse the program's `requires` directives.
#pragma omp begin declare target
extern FILE *stdin, *stdout, *stderr;
#pragma omp end declare target
#endif
#endif

// CUDA's device code can call only overloads that are declared for it.
#if defined(__CUDA__) && !defined(WARPSTACK_CUDA_STDIO_H)
#define WARPSTACK_CUDA_STDIO_H
extern "C" {
__attribute__((device)) FILE *fopen(const char *, const char *);
__attribute__((device)) FILE *freopen(const char *, const char *, FILE *);
__attribute__((device)) FILE *fdopen(int, const char *);
__attribute__((device)) FILE *tmpfile(void);
__attribute__((device)) int fclose(FILE *);
__attribute__((device)) int fflush(FILE *);
__attribute__((device)) int setvbuf(FILE *, char *, int, size_t);
__attribute__((device)) void setbuf(FILE *, char *);
__attribute__((device)) int fileno(FILE *);
__attribute__((device)) int feof(FILE *);
__attribute__((device)) int ferror(FILE *);
__attribute__((device)) void clearerr(FILE *);
__attribute__((device)) int fseek(FILE *, long, int);
__attribute__((device)) long ftell(FILE *);
__attribute__((device)) int fseeko(FILE *, __off_t, int);
__attribute__((device)) __off_t ftello(FILE *);
__attribute__((device)) void rewind(FILE *);
__attribute__((device)) int fgetpos(FILE *, fpos_t *);
__attribute__((device)) int fsetpos(FILE *, const fpos_t *);
__attribute__((device)) size_t fread(void *, size_t, size_t, FILE *);
__attribute__((device)) int fgetc(FILE *);
__attribute__((device)) int getc(FILE *);
__attribute__((device)) int getchar(void);
__attribute__((device)) int ungetc(int, FILE *);
__attribute__((device)) char *fgets(char *, int, FILE *);
__attribute__((device)) __ssize_t getline(char **, size_t *, FILE *);
__attribute__((device)) __ssize_t getdelim(char **, size_t *, int, FILE *);
__attribute__((device)) int fscanf(FILE *, const char *, ...);
__attribute__((device)) int vfscanf(FILE *, const char *, __builtin_va_list);
__attribute__((device)) int scanf(const char *, ...);
__attribute__((device)) int vscanf(const char *, __builtin_va_list);
__attribute__((device)) int sscanf(const char *, const char *, ...);
__attribute__((device)) int vsscanf(const char *, const char *,
                                    __builtin_va_list);
__attribute__((device)) size_t fwrite(const void *, size_t, size_t, FILE *);
__attribute__((device)) int fputc(int, FILE *);
__attribute__((device)) int putc(int, FILE *);
__attribute__((device)) int putchar(int);
__attribute__((device)) int fputs(const char *, FILE *);
__attribute__((device)) int puts(const char *);
__attribute__((device)) int fprintf(FILE *, const char *, ...);
__attribute__((device)) int vfprintf(FILE *, const char *, __builtin_va_list);
__attribute__((device)) int snprintf(char *, size_t, const char *, ...);
__attribute__((device)) int vsnprintf(char *, size_t, const char *,
                                      __builtin_va_list);
__attribute__((device)) int sprintf(char *, const char *, ...);
__attribute__((device)) int vsprintf(char *, const char *, __builtin_va_list);
__attribute__((device)) void perror(const char *);
__attribute__((device)) int remove(const char *);
__attribute__((device)) int rename(const char *, const char *);
}

// Variables cannot be overloaded.
#ifdef __CUDA_ARCH__
extern "C" {
extern __attribute__((device)) FILE *gpu_stdin, *gpu_stdout, *gpu_stderr;
}
#undef stdin
#undef stdout
#undef stderr
#define stdin gpu_stdin
#define stdout gpu_stdout
#define stderr gpu_stderr
#endif
#endif
