// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finding LLVM's programs.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace warpstack::package {

/// The path of a program such as "llc", of `release` or the next one after it.
llvm::Expected<std::string> findLlvmTool(llvm::StringRef name,
                                         unsigned release);

} // namespace warpstack::package
