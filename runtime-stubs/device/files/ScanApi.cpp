// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The scanf family.
#include "runtime-stubs/device/files/Api.h"
#include "runtime-stubs/device/files/Call.h"
#include "runtime-stubs/device/files/Scan.h"

namespace warpstack::device {

[[gnu::noinline]] int gpu_vfscanf(Stream *stream, const char *format,
                                  va_list list) {
  Arguments arguments(list);
  return onStream("fscanf", stream, EndOfFile, [&](Descriptor &file) {
    if (!(file.streamFlags & abi::StreamReads))
      return failWith(abi::BadDescriptor);
    Input in(file);
    return scan(in, format, arguments);
  });
}

int gpu_vscanf(const char *format, va_list list) {
  return gpu_vfscanf(gpu_stdin, format, list);
}

int gpu_fscanf(Stream *stream, const char *format, ...) {
  WARPSTACK_WITH_LIST(format, gpu_vfscanf(stream, format, list));
}

int gpu_scanf(const char *format, ...) {
  WARPSTACK_WITH_LIST(format, gpu_vscanf(format, list));
}

[[gnu::noinline]] int gpu_vsscanf(const char *text, const char *format,
                                  va_list list) {
  Arguments arguments(list);
  Decimal decimal;
  Input in(text, &decimal);
  return scan(in, format, arguments);
}

int gpu_sscanf(const char *text, const char *format, ...) {
  WARPSTACK_WITH_LIST(format, gpu_vsscanf(text, format, list));
}

} // namespace warpstack::device
