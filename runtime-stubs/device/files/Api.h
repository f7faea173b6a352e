// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The functions that device code calls, in the types that freestanding code
// has. <warpstack/stdio.h> declares them for programs, and
// entry-abi/FileSymbols.h says which standard names lead to each.
#pragma once

#include "entry-abi/FileProtocol.h"
#include "entry-abi/Jumps.h"

#include <stdarg.h>
#include <stddef.h>

namespace warpstack::device {

struct Stream;

extern "C" {

extern Stream *gpu_stdin, *gpu_stdout, *gpu_stderr;
int *gpu_errno_location();

Stream *gpu_fopen(const char *path, const char *mode);
Stream *gpu_freopen(const char *path, const char *mode, Stream *stream);
Stream *gpu_fdopen(int descriptor, const char *mode);
Stream *gpu_tmpfile();
Stream *gpu_fmemopen(void *bytes, size_t size, const char *mode);
int gpu_fclose(Stream *stream);
int gpu_fflush(Stream *stream);
int gpu_setvbuf(Stream *stream, char *buffer, int mode, size_t size);
void gpu_setbuf(Stream *stream, char *buffer);
int gpu_fileno(Stream *stream);
int gpu_feof(Stream *stream);
int gpu_ferror(Stream *stream);
void gpu_clearerr(Stream *stream);
int gpu_fseek(Stream *stream, int64_t offset, int whence);
int64_t gpu_ftell(Stream *stream);
void gpu_rewind(Stream *stream);
/// A position is the first member of glibc's fpos_t.
int gpu_fgetpos(Stream *stream, int64_t *position);
int gpu_fsetpos(Stream *stream, const int64_t *position);

size_t gpu_fread(void *to, size_t size, size_t count, Stream *stream);
int gpu_fgetc(Stream *stream);
int gpu_getchar();
int gpu_ungetc(int character, Stream *stream);
char *gpu_fgets(char *line, int size, Stream *stream);
/// The line is from the device's malloc.
int64_t gpu_getdelim(char **line, size_t *room, int delimiter, Stream *stream);
int64_t gpu_getline(char **line, size_t *room, Stream *stream);
size_t gpu_fwrite(const void *from, size_t size, size_t count, Stream *stream);
int gpu_fputc(int character, Stream *stream);
int gpu_putchar(int character);
int gpu_fputs(const char *text, Stream *stream);
int gpu_puts(const char *text);

int gpu_fprintf(Stream *stream, const char *format, ...);
int gpu_vfprintf(Stream *stream, const char *format, va_list list);
int gpu_printf(const char *format, ...);
int gpu_vprintf(const char *format, va_list list);
int gpu_snprintf(char *text, size_t size, const char *format, ...);
int gpu_vsnprintf(char *text, size_t size, const char *format, va_list list);
int gpu_sprintf(char *text, const char *format, ...);
int gpu_vsprintf(char *text, const char *format, va_list list);
void gpu_perror(const char *prefix);
const char *gpu_strerror(int error);
/// What glibc's assert calls, where the compiler's own libraries lack it.
[[noreturn]] void gpu_assert_fail(const char *condition, const char *file,
                                  uint32_t line, const char *function);

int gpu_fscanf(Stream *stream, const char *format, ...);
int gpu_vfscanf(Stream *stream, const char *format, va_list list);
int gpu_scanf(const char *format, ...);
int gpu_vscanf(const char *format, va_list list);
int gpu_sscanf(const char *text, const char *format, ...);
int gpu_vsscanf(const char *text, const char *format, va_list list);
int64_t gpu_strtol(const char *text, char **end, int base);
uint64_t gpu_strtoul(const char *text, char **end, int base);
double gpu_strtod(const char *text, char **end);
float gpu_strtof(const char *text, char **end);
int gpu_atoi(const char *text);
int64_t gpu_atol(const char *text);
double gpu_atof(const char *text);

int gpu_open(const char *path, int flags, ...);
int gpu_creat(const char *path, uint32_t mode);
int gpu_close(int descriptor);
int64_t gpu_read(int descriptor, void *to, size_t count);
int64_t gpu_write(int descriptor, const void *from, size_t count);
int64_t gpu_pread(int descriptor, void *to, size_t count, int64_t offset);
int64_t gpu_pwrite(int descriptor, const void *from, size_t count,
                   int64_t offset);
int64_t gpu_lseek(int descriptor, int64_t offset, int whence);
int gpu_ftruncate(int descriptor, int64_t size);
int gpu_fsync(int descriptor);
int gpu_fstat(int descriptor, abi::FileStatus *status);
int gpu_stat(const char *path, abi::FileStatus *status);
int gpu_mkdir(const char *path, uint32_t mode);
int gpu_rmdir(const char *path);
int gpu_unlink(const char *path);
int gpu_remove(const char *path);
int gpu_rename(const char *from, const char *to);

int gpu_dprintf(int descriptor, const char *format, ...);
int gpu_vdprintf(int descriptor, const char *format, va_list list);

const char *gpu_getenv(const char *name);
int64_t gpu_time(int64_t *result);
int64_t gpu_clock();
/// `time` leads to the seconds and their fraction.
int gpu_clock_gettime(int clock, int64_t *time);
int gpu_gettimeofday(int64_t *time, void *zone);
abi::CalendarTime *gpu_gmtime_r(const int64_t *time, abi::CalendarTime *result);
abi::CalendarTime *gpu_gmtime(const int64_t *time);
abi::CalendarTime *gpu_localtime_r(const int64_t *time,
                                   abi::CalendarTime *result);
abi::CalendarTime *gpu_localtime(const int64_t *time);
int64_t gpu_mktime(abi::CalendarTime *time);
size_t gpu_strftime(char *text, size_t size, const char *format,
                    const abi::CalendarTime *time);
char *gpu_ctime(const int64_t *time);
/// These two fail, as C lets them.
int gpu_system(const char *command);
char *gpu_tmpnam(char *name);

/// See entry-abi/Jumps.h.
int gpu_land_jump(abi::JumpTarget *target, abi::JumpLanding *landing, int site);
void gpu_start_jump(const abi::JumpTarget *target, int value);

// What _FORTIFY_SOURCE calls. `room` is the size of the object written to.
int gpu_fprintf_chk(Stream *stream, int level, const char *format, ...);
int gpu_vfprintf_chk(Stream *stream, int level, const char *format,
                     va_list list);
int gpu_printf_chk(int level, const char *format, ...);
int gpu_vprintf_chk(int level, const char *format, va_list list);
int gpu_dprintf_chk(int descriptor, int level, const char *format, ...);
int gpu_vdprintf_chk(int descriptor, int level, const char *format,
                     va_list list);
int gpu_snprintf_chk(char *text, size_t size, int level, size_t room,
                     const char *format, ...);
int gpu_vsnprintf_chk(char *text, size_t size, int level, size_t room,
                      const char *format, va_list list);
int gpu_sprintf_chk(char *text, int level, size_t room, const char *format,
                    ...);
int gpu_vsprintf_chk(char *text, int level, size_t room, const char *format,
                     va_list list);
size_t gpu_fread_chk(void *to, size_t room, size_t size, size_t count,
                     Stream *stream);
char *gpu_fgets_chk(char *line, size_t room, int size, Stream *stream);
int gpu_open_2(const char *path, int flags);
int64_t gpu_read_chk(int descriptor, void *to, size_t count, size_t room);
int64_t gpu_pread_chk(int descriptor, void *to, size_t count, int64_t offset,
                      size_t room);

} // extern "C"

/// Says what glibc says when a fortified call would overflow, and traps.
[[noreturn]] void reportBufferOverflow();

} // namespace warpstack::device

/// The body of a variadic function: gives `call`, which uses `list`.
#define WARPSTACK_WITH_LIST(last, call)                                        \
  va_list list;                                                                \
  va_start(list, last);                                                        \
  int result = (call);                                                         \
  va_end(list);                                                                \
  return result
