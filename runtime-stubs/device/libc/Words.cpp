// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Splitting a line into words and comparing them, for the LLVM plugin to link
// in.
#include "runtime-stubs/device/libc/Characters.h"

#include <stddef.h>

using warpstack::device::lowerCaseOf;

extern "C" {

size_t __warpstack_strspn(const char *text, const char *set);
size_t __warpstack_strcspn(const char *text, const char *set);

char *__warpstack_strsep(char **rest, const char *separators) {
  char *word = *rest;
  if (!word)
    return nullptr;
  char *end = word + __warpstack_strcspn(word, separators);
  *rest = *end ? end + 1 : nullptr;
  *end = 0;
  return word;
}

char *__warpstack_strtok_r(char *text, const char *separators, char **rest) {
  if (text)
    *rest = text;
  if (!*rest)
    return nullptr;
  *rest += __warpstack_strspn(*rest, separators);
  return **rest ? __warpstack_strsep(rest, separators) : nullptr;
}

char *__warpstack_strtok(char *text, const char *separators) {
  static char *rest;
  return __warpstack_strtok_r(text, separators, &rest);
}

int __warpstack_strncasecmp(const char *left, const char *right, size_t limit) {
  for (; limit; --limit, ++left, ++right) {
    int difference = lowerCaseOf(static_cast<unsigned char>(*left)) -
                     lowerCaseOf(static_cast<unsigned char>(*right));
    if (difference || !*left)
      return difference;
  }
  return 0;
}

int __warpstack_strcasecmp(const char *left, const char *right) {
  return __warpstack_strncasecmp(left, right, -1);
}

} // extern "C"
