// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Everything that the plugin does to a unit's PTX, in order.
#pragma once

#include "gcc-plugin/core/Unit.h"

namespace warpstack::gcc::nvptx {

std::string rewriteUnit(const Unit &unit);

} // namespace warpstack::gcc::nvptx
