// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Copying, comparing and searching of <string.h>. The LLVM plugin carries this
// folder as bitcode, and links in what a module leaves undefined.
#include <stddef.h>

namespace {

unsigned char byteAt(const void *bytes, size_t index) {
  return static_cast<const unsigned char *>(bytes)[index];
}

size_t lengthOf(const char *text, size_t limit = -1) {
  size_t length = 0;
  while (length < limit && text[length])
    ++length;
  return length;
}

int compare(const void *left, const void *right, size_t limit, bool isText) {
  for (size_t index = 0; index < limit; ++index) {
    if (int difference = byteAt(left, index) - byteAt(right, index))
      return difference;
    if (isText && !byteAt(left, index))
      break;
  }
  return 0;
}

const char *find(const char *text, char letter) {
  for (; *text != letter; ++text)
    if (!*text)
      return nullptr;
  return text;
}

/// The length of the prefix whose letters all are, or all are not, in `set`.
size_t span(const char *text, const char *set, bool inside) {
  size_t length = 0;
  while (text[length] && (find(set, text[length]) != nullptr) == inside)
    ++length;
  return length;
}

/// Copies at most `limit` letters and a NUL.
void copyText(char *to, const char *from, size_t limit = -1) {
  for (; limit && *from; --limit)
    *to++ = *from++;
  *to = 0;
}

} // namespace

extern "C" {

void *__warpstack_memcpy(void *to, const void *from, size_t bytes) {
  return __builtin_memcpy(to, from, bytes);
}
void *__warpstack_memmove(void *to, const void *from, size_t bytes) {
  return __builtin_memmove(to, from, bytes);
}
void *__warpstack_memset(void *to, int value, size_t bytes) {
  return __builtin_memset(to, value, bytes);
}
int __warpstack_memcmp(const void *left, const void *right, size_t bytes) {
  return compare(left, right, bytes, /*isText=*/false);
}
const void *__warpstack_memchr(const void *bytes, int value, size_t count) {
  for (size_t index = 0; index < count; ++index)
    if (byteAt(bytes, index) == static_cast<unsigned char>(value))
      return static_cast<const char *>(bytes) + index;
  return nullptr;
}

size_t __warpstack_strlen(const char *text) { return lengthOf(text); }
size_t __warpstack_strnlen(const char *text, size_t limit) {
  return lengthOf(text, limit);
}
int __warpstack_strcmp(const char *left, const char *right) {
  return compare(left, right, -1, /*isText=*/true);
}
int __warpstack_strncmp(const char *left, const char *right, size_t limit) {
  return compare(left, right, limit, /*isText=*/true);
}

char *__warpstack_strcpy(char *to, const char *from) {
  copyText(to, from);
  return to;
}
char *__warpstack_strncpy(char *to, const char *from, size_t size) {
  size_t length = lengthOf(from, size);
  for (size_t index = 0; index < size; ++index)
    to[index] = index < length ? from[index] : '\0';
  return to;
}
char *__warpstack_strcat(char *to, const char *from) {
  copyText(to + lengthOf(to), from);
  return to;
}
char *__warpstack_strncat(char *to, const char *from, size_t limit) {
  copyText(to + lengthOf(to), from, limit);
  return to;
}

const char *__warpstack_strchr(const char *text, int letter) {
  return find(text, static_cast<char>(letter));
}
const char *__warpstack_strrchr(const char *text, int letter) {
  for (size_t end = lengthOf(text) + 1; end > 0; --end)
    if (text[end - 1] == static_cast<char>(letter))
      return text + end - 1;
  return nullptr;
}
size_t __warpstack_strspn(const char *text, const char *set) {
  return span(text, set, /*inside=*/true);
}
size_t __warpstack_strcspn(const char *text, const char *set) {
  return span(text, set, /*inside=*/false);
}
const char *__warpstack_strpbrk(const char *text, const char *set) {
  text += span(text, set, /*inside=*/false);
  return *text ? text : nullptr;
}
const char *__warpstack_strstr(const char *text, const char *part) {
  for (size_t length = lengthOf(part);
       compare(text, part, length, /*isText=*/true) != 0; ++text)
    if (!*text)
      return nullptr;
  return text;
}

// In the C locale, text is ordered as its bytes are.
int __warpstack_strcoll(const char *left, const char *right) {
  return __warpstack_strcmp(left, right);
}
size_t __warpstack_strxfrm(char *to, const char *from, size_t size) {
  size_t length = lengthOf(from);
  if (length < size)
    copyText(to, from);
  return length;
}

void __warpstack_bzero(void *to, size_t bytes) {
  __builtin_memset(to, 0, bytes);
}
void __warpstack_bcopy(const void *from, void *to, size_t bytes) {
  __builtin_memmove(to, from, bytes);
}
int __warpstack_ffs(int number) { return __builtin_ffs(number); }

} // extern "C"
