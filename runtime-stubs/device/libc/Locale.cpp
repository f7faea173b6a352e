// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The one locale that a device has.
#include <limits.h>

namespace {

/// The `struct lconv` of glibc.
struct Conventions {
  const char *texts[10] = {".", "", "", "", "", "", "", "", "", ""};
  char numbers[14] = {CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX,
                      CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX,
                      CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX};
};
constexpr Conventions OfC;

bool equal(const char *left, const char *right) {
  for (; *left && *left == *right; ++left)
    ++right;
  return *left == *right;
}

} // namespace

extern "C" {

const void *__warpstack_localeconv() { return &OfC; }

const char *__warpstack_setlocale(int, const char *name) {
  return !name || !*name || equal(name, "C") || equal(name, "POSIX") ? "C"
                                                                     : nullptr;
}

} // extern "C"
