// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// From device IR to PTX or to an AMD object, by way of our plugin.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace warpstack::package {

/// With no `arch`, the one that the IR was made for. Safe from many threads
/// for NVPTX. An AMDGCN module needs a process of its own.
llvm::Expected<std::string>
compileDeviceIr(llvm::StringRef ir, llvm::StringRef arch, bool usePlugin);

/// The hidden command through which `pack` asks this of another process.
constexpr llvm::StringLiteral CompileCommandName = "pack-job";

} // namespace warpstack::package
