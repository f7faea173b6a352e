// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// These take the place of newlib's, which read a word at a time and so beyond
// the end of a string's variable. A memory checker refuses that.
#pragma omp declare target
#include "runtime-stubs/device/libc/Strings.cpp"

// Weak, since a program may define one of them and use another.
extern "C" {

[[gnu::weak]] size_t strlen(const char *text) {
  return __warpstack_strlen(text);
}
[[gnu::weak]] const char *strchr(const char *text, int letter) {
  return __warpstack_strchr(text, letter);
}
[[gnu::weak]] int strcmp(const char *left, const char *right) {
  return __warpstack_strcmp(left, right);
}
[[gnu::weak]] int strncmp(const char *left, const char *right, size_t limit) {
  return __warpstack_strncmp(left, right, limit);
}
[[gnu::weak]] char *strcpy(char *to, const char *from) {
  return __warpstack_strcpy(to, from);
}
[[gnu::weak]] char *strncpy(char *to, const char *from, size_t size) {
  return __warpstack_strncpy(to, from, size);
}
[[gnu::weak]] char *strcat(char *to, const char *from) {
  return __warpstack_strcat(to, from);
}
[[gnu::weak]] char *strncat(char *to, const char *from, size_t limit) {
  return __warpstack_strncat(to, from, limit);
}

} // extern "C"
#pragma omp end declare target
