// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What file I/O asks of the hardware and the compiler, beyond Target.h.
//
// Each variant defines, in namespace warpstack::device:
//   FileServiceBlock *findFileService()   null if the kernel was given none
//   FileServiceBlock *givenFileService()  the same, once known not to be null
//   int *errnoLocation()                  the calling thread's own
//   uint32_t pollWord(uint32_t *)         a load in a loop that waits
//   bool claimWord(uint32_t *)            changes 0 to 1, once for a thread
//   LaneMask activeLanes(), ownLane()     the lanes that make separate calls
//   void endTurn(LaneMask)                where those lanes come together
//   void pause(uint32_t nanoseconds)      a hint, in a loop that waits
//   int printToConsole(format, va_list)   printf, with no file service
//   failWithoutService(message, site)     says why by other means, and traps
//   ArgumentCursor                        reads a va_list with next<T>()
//   LongDouble                            the type that %Lf means
#pragma once

#include "entry-abi/FileService.h"

#include <stddef.h>

#if defined(WARPSTACK_FILES_ON_CPU)
#include "runtime-stubs/device/files/platform/Cpu.h"
#elif defined(WARPSTACK_FILES_ON_CONSOLE)
#include "runtime-stubs/device/files/platform/ClangConsole.h"
#elif defined(__clang__) && defined(__AMDGPU__)
#include "runtime-stubs/device/files/platform/ClangAmdgcn.h"
#elif defined(__clang__)
#include "runtime-stubs/device/files/platform/ClangNvptx.h"
#elif defined(WARPSTACK_GCC_AMDGCN)
#include "runtime-stubs/device/files/platform/GccAmdgcn.h"
#else
#include "runtime-stubs/device/files/platform/GccNvptx.h"
#endif

namespace warpstack::device {

/// Only for use inside a call, which has checked that there is one.
inline abi::FileServiceBlock &fileService() { return *givenFileService(); }

/// Sets errno and gives -1.
inline int failWith(int error) {
  *errnoLocation() = error;
  return -1;
}

/// Turns a result of the protocol into one of the C library.
inline int64_t toLibraryResult(int64_t result) {
  return result < 0 ? failWith(static_cast<int>(-result)) : result;
}

/// A word that another thread or the host may change.
template <typename T>
inline volatile T &shared(T &word) {
  return word;
}

} // namespace warpstack::device
