// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The symbols of this folder's functions. The LLVM plugin links in what has its
// prefix. Under GCC the linker takes them from the archive, before newlib's.
#pragma once

#ifdef __clang__
#define WARPSTACK_LIBC(name) __warpstack_##name
#define WARPSTACK_DEFINES(name) __warpstack_##name
#else
#define WARPSTACK_LIBC(name) name
// A program may have its own.
#define WARPSTACK_DEFINES(name) name [[gnu::weak]]
#endif
