// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Holds back the assembly, from the first function on, until the whole unit is
// known.
//
// Frame sizes exist only in the emitted text, and a prologue may store before
// the first statement runs, so checks cannot be added to GIMPLE. Bounds and
// cycles need every function, and a callee may come after its caller.
#pragma once

#include "gcc-plugin/core/Unit.h"

namespace warpstack::gcc {

/// Returns the assembly that replaces all that was held back.
using RewriteUnit = std::string (*)(Unit &);

void captureUnit(const char *plugin, const Options &options,
                 RewriteUnit rewrite);

} // namespace warpstack::gcc
