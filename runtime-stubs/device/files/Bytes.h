// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The little of <string.h> that file I/O needs.
#pragma once

#include <stdint.h>

namespace warpstack::device {

/// Uses the widest aligned accesses, and touches nothing outside the ranges.
void copyBytes(void *to, const void *from, uint64_t count);
void zeroBytes(void *to, uint64_t count);
uint64_t textLength(const char *text, uint64_t limit = UINT64_MAX);

template <typename T>
constexpr T lesser(T a, T b) {
  return a < b ? a : b;
}

constexpr bool isDigit(int c) { return c >= '0' && c <= '9'; }
constexpr bool isSpace(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr int toLower(int c) { return c >= 'A' && c <= 'Z' ? c + 32 : c; }

} // namespace warpstack::device
