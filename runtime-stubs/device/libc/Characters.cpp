// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// <ctype.h>, for the LLVM plugin to link in.
#include "runtime-stubs/device/libc/Characters.h"

using namespace warpstack::device;

extern "C" {

const uint16_t *const *__warpstack___ctype_b_loc() {
  return tableLocation<uint16_t, classesOf>();
}
const int32_t *const *__warpstack___ctype_tolower_loc() {
  return tableLocation<int32_t, lowerCaseOf>();
}
const int32_t *const *__warpstack___ctype_toupper_loc() {
  return tableLocation<int32_t, upperCaseOf>();
}

int __warpstack_isalnum(int c) { return classesOf(c) & Alphanumeric; }
int __warpstack_isalpha(int c) { return classesOf(c) & Letter; }
int __warpstack_isblank(int c) { return classesOf(c) & Blank; }
int __warpstack_iscntrl(int c) { return classesOf(c) & Control; }
int __warpstack_isdigit(int c) { return classesOf(c) & Digit; }
int __warpstack_isgraph(int c) { return classesOf(c) & Graphic; }
int __warpstack_islower(int c) { return classesOf(c) & Lower; }
int __warpstack_isprint(int c) { return classesOf(c) & Printable; }
int __warpstack_ispunct(int c) { return classesOf(c) & Punctuation; }
int __warpstack_isspace(int c) { return classesOf(c) & Space; }
int __warpstack_isupper(int c) { return classesOf(c) & Upper; }
int __warpstack_isxdigit(int c) { return classesOf(c) & HexDigit; }
int __warpstack_tolower(int c) { return lowerCaseOf(c); }
int __warpstack_toupper(int c) { return upperCaseOf(c); }

} // extern "C"
