// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/startup/AllSettings.h"

#include "runtime-stubs/host/Settings.h"
#include "runtime-stubs/host/files/FileSettings.h"

namespace warpstack {

Status checkAllSettings() {
  WARPSTACK_TRY(readSettings());
  Result<files::FileSettings> forFiles = files::readFileSettings();
  if (!forFiles && forFiles.error().kind != FailureKind::NotFound)
    return forFiles.error();
  return {};
}

} // namespace warpstack
