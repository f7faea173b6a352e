// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Writes finished jobs as OffloadBinary records.
#pragma once

#include "tools/warpstack/package/pack/Jobs.h"

#include "llvm/Support/raw_ostream.h"

namespace warpstack::package {

/// LLVM has renumbered HIP, and a package must not depend on how we were built.
enum OffloadKind : uint16_t { NoKind, OpenMp, Cuda, Hip19, Hip22 };

/// With no `offloadKind`, an image keeps that of the record it came in, or gets
/// its vendor's: CUDA or HIP.
void writeRecords(llvm::raw_ostream &out, llvm::ArrayRef<Job> jobs,
                  std::optional<uint16_t> offloadKind);

/// Warns of a kernel that two images offer to the same devices.
void warnOfDuplicates(llvm::ArrayRef<Job> jobs);

} // namespace warpstack::package
