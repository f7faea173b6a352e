// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What OpenMP's device runtime for AMDGCN calls for printf and assert.
#include "runtime-stubs/device/files/Api.h"
#include "runtime-stubs/device/files/Platform.h"

namespace warpstack::device {

/// `arguments` is a structure with a member for each.
extern "C" int gpu_rpc_fprintf(Stream *stream, const char *format,
                               void *arguments, size_t) {
  uint64_t list = reinterpret_cast<uint64_t>(arguments) | NaturallyAligned;
  return gpu_vfprintf(stream, format, at<char>(list));
}

} // namespace warpstack::device
