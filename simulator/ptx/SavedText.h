// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps the PTX that a real driver would have had to assemble.
#pragma once

#include "ptx/Image.h"

namespace gpusim::ptx {

/// Writes the texts that came from no cubin, each ended by a NUL, to one file
/// in `folder`, named ARCHITECTURE-HASH.ptx. With no folder it does nothing.
void saveText(const Image &image, unsigned architecture,
              const std::string &folder);

} // namespace gpusim::ptx
