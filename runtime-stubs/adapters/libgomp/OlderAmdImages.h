// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lets a later libgomp load what GCC 12 built for amdgcn. Such an image has its
// own libraries, and reads only the start of today's kernel arguments.
#pragma once

namespace warpstack::gomp {

struct AmdImage {
  unsigned version;
  const void *descriptor;
};

/// The image in the form that the loaded libgomp's plugin takes. That lasts as
/// long as the process.
AmdImage convertAmdImage(AmdImage image);

} // namespace warpstack::gomp
