// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Takes one source to the image for one architecture.
#pragma once

#include "tools/warpstack/package/pack/Jobs.h"

namespace warpstack::package {

/// With no `arch`, the source's own. Safe from many threads.
llvm::Expected<std::string> compileImage(const Image &source, std::string arch,
                                         const CompileOptions &options);

} // namespace warpstack::package
