// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The rest of <string.h> and <strings.h>, which newlib for nvptx lacks too.
#include "runtime-stubs/device/libc/Characters.h"
#include "runtime-stubs/device/libc/Names.h"

#include <stddef.h>

using warpstack::device::lowerCaseOf;

extern "C" {
size_t WARPSTACK_LIBC(strlen)(const char *);
size_t WARPSTACK_LIBC(strnlen)(const char *, size_t);
int WARPSTACK_LIBC(memcmp)(const void *, const void *, size_t);
void *WARPSTACK_LIBC(memchr)(const void *, int, size_t);
}

namespace {

/// Gives the end of the copy.
char *copy(void *to, const void *from, size_t bytes) {
  return static_cast<char *>(__builtin_memcpy(to, from, bytes)) + bytes;
}

} // namespace

extern "C" {

void *WARPSTACK_DEFINES(mempcpy)(void *to, const void *from, size_t bytes) {
  return copy(to, from, bytes);
}
char *WARPSTACK_DEFINES(stpcpy)(char *to, const char *from) {
  return copy(to, from, WARPSTACK_LIBC(strlen)(from) + 1) - 1;
}
char *WARPSTACK_DEFINES(stpncpy)(char *to, const char *from, size_t size) {
  char *end = copy(to, from, WARPSTACK_LIBC(strnlen)(from, size));
  __builtin_memset(end, 0, to + size - end);
  return end;
}
void *WARPSTACK_DEFINES(memccpy)(void *to, const void *from, int last,
                                 size_t bytes) {
  auto *found = static_cast<char *>(WARPSTACK_LIBC(memchr)(from, last, bytes));
  char *end = copy(to, from,
                   found ? found + 1 - static_cast<const char *>(from) : bytes);
  return found ? end : nullptr;
}

int WARPSTACK_DEFINES(bcmp)(const void *left, const void *right, size_t bytes) {
  return WARPSTACK_LIBC(memcmp)(left, right, bytes);
}
const void *WARPSTACK_DEFINES(rawmemchr)(const char *bytes, int value) {
  while (*bytes != static_cast<char>(value))
    ++bytes;
  return bytes;
}
const void *WARPSTACK_DEFINES(memrchr)(const char *bytes, int value,
                                       size_t count) {
  while (count--)
    if (bytes[count] == static_cast<char>(value))
      return bytes + count;
  return nullptr;
}
const char *WARPSTACK_DEFINES(strchrnul)(const char *text, int letter) {
  while (*text && *text != static_cast<char>(letter))
    ++text;
  return text;
}
const void *WARPSTACK_DEFINES(memmem)(const char *bytes, size_t count,
                                      const void *part, size_t partBytes) {
  for (; count >= partBytes; --count, ++bytes)
    if (WARPSTACK_LIBC(memcmp)(bytes, part, partBytes) == 0)
      return bytes;
  return nullptr;
}
const char *WARPSTACK_DEFINES(strcasestr)(const char *text, const char *part) {
  for (;; ++text) {
    size_t same = 0;
    while (part[same] &&
           lowerCaseOf(static_cast<unsigned char>(text[same])) ==
               lowerCaseOf(static_cast<unsigned char>(part[same])))
      ++same;
    if (!part[same])
      return text;
    if (!*text)
      return nullptr;
  }
}

} // extern "C"
