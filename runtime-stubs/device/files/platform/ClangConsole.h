// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// As much of Platform.h as the formats need, for the copy of them that prints
// through NVIDIA's driver. It runs in kernels that have no entry.
#pragma once

#include "runtime-stubs/device/Target.h"
#include "runtime-stubs/device/files/platform/StandardArguments.h"

namespace warpstack::device {

inline abi::FileServiceBlock *findFileService() { return nullptr; }
inline abi::FileServiceBlock *givenFileService() { return nullptr; }

/// Nothing reads it.
inline int consoleErrno;
inline int *errnoLocation() { return &consoleErrno; }

using LongDouble = double;

} // namespace warpstack::device
