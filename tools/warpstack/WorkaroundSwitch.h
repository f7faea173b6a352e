// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The option --no-workaround of `cc` and `run`.
#pragma once

#include "entry-abi/workarounds/All.h"

#include "llvm/Support/Error.h"

namespace warpstack {

/// Adds to the variable that the plugins and the runtime read, and checks all
/// that it then holds.
inline llvm::Error switchOffWorkarounds(llvm::StringRef names) {
  const char *earlier = std::getenv(workarounds::SwitchVariable);
  if (!names.empty())
    setenv(workarounds::SwitchVariable,
           (earlier ? earlier + ("," + names.str()) : names.str()).c_str(),
           /*overwrite=*/1);
  if (std::optional<std::string> mistake = workarounds::checkSwitch())
    return llvm::createStringError(*mistake);
  return llvm::Error::success();
}

} // namespace warpstack
