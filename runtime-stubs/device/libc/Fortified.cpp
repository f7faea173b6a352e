// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What _FORTIFY_SOURCE makes of <string.h>. `room` is the size of the object
// that is written to. Where newlib has these, they do not link.
#include "runtime-stubs/device/libc/Names.h"

#include <stddef.h>

extern "C" size_t WARPSTACK_LIBC(strnlen)(const char *, size_t);

namespace {

size_t lengthOf(const char *text, size_t limit = -1) {
  return WARPSTACK_LIBC(strnlen)(text, limit);
}

void require(size_t bytes, size_t room) {
  if (bytes > room)
    __builtin_trap();
}

/// Gives the end of the copy.
char *copy(void *to, const void *from, size_t bytes, size_t room) {
  require(bytes, room);
  return static_cast<char *>(__builtin_memmove(to, from, bytes)) + bytes;
}

} // namespace

extern "C" {

void *WARPSTACK_DEFINES(__mempcpy_chk)(void *to, const void *from, size_t bytes,
                                       size_t room) {
  return copy(to, from, bytes, room);
}
void *WARPSTACK_DEFINES(__memcpy_chk)(void *to, const void *from, size_t bytes,
                                      size_t room) {
  return copy(to, from, bytes, room) - bytes;
}
void *WARPSTACK_DEFINES(__memmove_chk)(void *to, const void *from, size_t bytes,
                                       size_t room) {
  return copy(to, from, bytes, room) - bytes;
}
void *WARPSTACK_DEFINES(__memset_chk)(void *to, int value, size_t bytes,
                                      size_t room) {
  require(bytes, room);
  return __builtin_memset(to, value, bytes);
}

char *WARPSTACK_DEFINES(__stpcpy_chk)(char *to, const char *from, size_t room) {
  return copy(to, from, lengthOf(from) + 1, room) - 1;
}
char *WARPSTACK_DEFINES(__strcpy_chk)(char *to, const char *from, size_t room) {
  WARPSTACK_LIBC(__stpcpy_chk)(to, from, room);
  return to;
}
char *WARPSTACK_DEFINES(__stpncpy_chk)(char *to, const char *from, size_t size,
                                       size_t room) {
  require(size, room);
  char *end = copy(to, from, lengthOf(from, size), size);
  __builtin_memset(end, 0, to + size - end);
  return end;
}
char *WARPSTACK_DEFINES(__strncpy_chk)(char *to, const char *from, size_t size,
                                       size_t room) {
  WARPSTACK_LIBC(__stpncpy_chk)(to, from, size, room);
  return to;
}
char *WARPSTACK_DEFINES(__strncat_chk)(char *to, const char *from, size_t limit,
                                       size_t room) {
  size_t kept = lengthOf(to);
  require(kept + 1, room);
  *copy(to + kept, from, lengthOf(from, limit), room - kept - 1) = 0;
  return to;
}
char *WARPSTACK_DEFINES(__strcat_chk)(char *to, const char *from, size_t room) {
  return WARPSTACK_LIBC(__strncat_chk)(to, from, -1, room);
}

} // extern "C"
