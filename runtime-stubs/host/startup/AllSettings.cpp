// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/startup/AllSettings.h"

#include "entry-abi/workarounds/All.h"
#include "runtime-stubs/host/Settings.h"
#include "runtime-stubs/host/files/FileSettings.h"

namespace warpstack {

Status checkAllSettings() {
  WARPSTACK_TRY(readSettings());
  if (std::optional<std::string> mistake = workarounds::checkSwitch())
    return Failure{FailureKind::InvalidArgument, *mistake};
  Result<files::FileSettings> forFiles = files::readFileSettings();
  if (!forFiles && forFiles.error().kind != FailureKind::NotFound)
    return forFiles.error();
  return {};
}

} // namespace warpstack
