// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The printf family, and the texts of errors.
#include "runtime-stubs/device/files/Api.h"
#include "runtime-stubs/device/files/Call.h"
#include "runtime-stubs/device/files/Print.h"

namespace warpstack::device {

[[gnu::noinline]] int gpu_vfprintf(Stream *stream, const char *format,
                                   va_list list) {
  int error = *errnoLocation();
  Arguments arguments(list);
  return onStream("fprintf", stream, -1, [&](Descriptor &file) {
    if (!startWriting(file))
      return -1;
    Output out(file);
    return print(out, format, arguments, error);
  });
}

int gpu_vprintf(const char *format, va_list list) {
  // A device constructor has no service, and its printf must still work.
  return findFileService() ? gpu_vfprintf(gpu_stdout, format, list)
                           : printToConsole(format, list);
}

int gpu_vfprintf_chk(Stream *stream, int, const char *format, va_list list) {
  return gpu_vfprintf(stream, format, list);
}

int gpu_fprintf(Stream *stream, const char *format, ...) {
  WARPSTACK_WITH_LIST(format, gpu_vfprintf(stream, format, list));
}

int gpu_fprintf_chk(Stream *stream, int, const char *format, ...) {
  WARPSTACK_WITH_LIST(format, gpu_vfprintf(stream, format, list));
}

int gpu_printf(const char *format, ...) {
  WARPSTACK_WITH_LIST(format, gpu_vprintf(format, list));
}

int gpu_printf_chk(int, const char *format, ...) {
  WARPSTACK_WITH_LIST(format, gpu_vprintf(format, list));
}

int gpu_vprintf_chk(int, const char *format, va_list list) {
  return gpu_vprintf(format, list);
}

void gpu_perror(const char *prefix) {
  int error = *errnoLocation();
  onStream("perror", gpu_stderr, -1, [&](Descriptor &file) {
    if (!startWriting(file))
      return -1;
    Output out(file);
    if (prefix && *prefix) {
      out.put(prefix);
      out.put(": ");
    }
    putErrorText(out, error);
    out.put('\n');
    return out.finish();
  });
}

void gpu_assert_fail(const char *condition, const char *file, uint32_t line,
                     const char *function) {
  if (!findFileService())
    failWithoutService(condition, function);
  gpu_fprintf(gpu_stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line,
              function, condition);
  trap();
}

const char *gpu_strerror(int error) {
  const char *text = errorText(error);
  return text ? text : "Unknown error";
}

} // namespace warpstack::device
