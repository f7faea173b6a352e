// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "ptx/Unit.h"

namespace gpusim::ptx {

/// Returns null unless the driver supplies a function of this name.
const SystemCall *findSystemCall(std::string_view name);

} // namespace gpusim::ptx
