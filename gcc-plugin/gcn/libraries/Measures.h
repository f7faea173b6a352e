// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// How much stack GCC's prebuilt amdgcn libraries take, as they are installed.
#pragma once

#include <cstdint>
#include <string>

namespace warpstack::gcc::gcn {

/// Each size is a multiple of 16.
struct Measures {
  /// The deepest chain of frames, with some room to spare.
  uint64_t chainBytes = 0;
  /// The same with libgfortran, if that was measured.
  uint64_t fortranChainBytes = 0;
  /// The frame of gomp_gcn_enter_kernel, to which workers return between
  /// regions.
  uint64_t workerBytes = 0;
  /// What libgomp may put between the frames of a caller and a parallel region.
  uint64_t callbackBytes = 0;
  /// The size of newlib's `struct _reent`, which need not be such a multiple.
  uint64_t newlibRecordBytes = 0;
  /// That record, and a word in front of it.
  uint64_t newlibBytes = 0;

  /// Why there are no sizes, or "".
  std::string failure;
};

/// `folder` holds the libraries of one processor.
Measures measureLibraries(const std::string &folder, bool withFortran);

} // namespace warpstack::gcc::gcn
