// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// How setjmp and longjmp work where no stack can be unwound.
//
// longjmp notes the jump and returns. After each call that may jump, a function
// looks for that note. It goes back to its own setjmp if the jump is for that,
// and otherwise returns. The note is in errno, the one word that a thread owns.
#pragma once

#include <stdint.h>

namespace warpstack::abi {

/// What errno holds during a jump.
constexpr int32_t JumpingErrno = -0x4a756d70;

/// A function that calls setjmp has one among its locals, which starts as
/// zeros.
struct JumpLanding {
  /// The setjmp that the jump under way is for, counted from one, or zero.
  int32_t site;
  int32_t value;
  int32_t savedErrno;
};

/// What a jmp_buf starts with.
struct JumpTarget {
  uint64_t landing;
  int32_t site;
};

/// `int (JumpTarget *, JumpLanding *, int site)` stands for setjmp. It is
/// called again when a jump arrives.
constexpr char LandJumpSymbol[] = "gpu_land_jump";
/// `void (JumpTarget *, int value)` stands for longjmp, and returns.
constexpr char StartJumpSymbol[] = "gpu_start_jump";
constexpr char ErrnoLocationSymbol[] = "gpu_errno_location";

constexpr const char *SetJumpNames[] = {"setjmp", "_setjmp", "sigsetjmp",
                                        "__sigsetjmp"};
constexpr const char *LongJumpNames[] = {"longjmp", "_longjmp", "siglongjmp",
                                         "__longjmp_chk"};

/// These have no checks, and go on calling back during a jump. So a function
/// whose address is taken also checks as it starts.
constexpr const char *CallingBackNames[] = {"bsearch", "qsort", "qsort_r",
                                            "raise", "__warpstack_raise"};

} // namespace warpstack::abi
