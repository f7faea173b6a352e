// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Joins a target to libFuzzer.
#include "test/fuzz/Target.h"

#include <cstdint>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  warpstack::fuzz::run({reinterpret_cast<const char *>(bytes), size});
  return 0;
}
