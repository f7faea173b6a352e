// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// How glibc's releases differ in scanf, which has moved towards ISO C. Device
// code follows the one that warpstack is built with.
#pragma once

#include <stdint.h>

// Code that is compiled for a GPU alone is told.
#ifndef WARPSTACK_GLIBC_MINOR
#define WARPSTACK_GLIBC_MINOR __GLIBC_MINOR__
#endif

namespace warpstack::device {

/// As in "nan(1)".
constexpr bool ScansPayloads = WARPSTACK_GLIBC_MINOR >= 41;
/// As in "1e+" and "0x.".
constexpr bool RejectsPartialReals = WARPSTACK_GLIBC_MINOR >= 42;
/// A field that ends after "0x", or before all the characters of a %c.
constexpr bool RejectsPartialFields = WARPSTACK_GLIBC_MINOR >= 43;

} // namespace warpstack::device
