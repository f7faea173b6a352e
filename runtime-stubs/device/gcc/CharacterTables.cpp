// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// newlib has the functions of <ctype.h>, but not what glibc's macros call.
#pragma omp declare target
#include "runtime-stubs/device/libc/Characters.h"

using namespace warpstack::device;

extern "C" {

const uint16_t *const *__ctype_b_loc() {
  return tableLocation<uint16_t, classesOf>();
}
const int32_t *const *__ctype_tolower_loc() {
  return tableLocation<int32_t, lowerCaseOf>();
}
const int32_t *const *__ctype_toupper_loc() {
  return tableLocation<int32_t, upperCaseOf>();
}

#ifndef WARPSTACK_GCC_AMDGCN
// nvptx's build of newlib lacks this one.
[[gnu::weak]] int isblank(int c) noexcept { return classesOf(c) & Blank; }
#endif

} // extern "C"
#pragma omp end declare target
