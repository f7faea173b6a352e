// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A host object that embeds a package and registers it with the runtime.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace warpstack::package {

struct HostObjectOptions {
  /// A global name for the package's bytes, if it should have one.
  std::string symbol;
  /// Keeps the package out of the section that LLVM's tools read.
  bool privateSection = false;
};

llvm::Expected<std::string> makeHostObject(llvm::StringRef package,
                                           const HostObjectOptions &options);

} // namespace warpstack::package
