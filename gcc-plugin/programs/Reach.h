// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the device lacks is an error only if a kernel reaches it, and the error
// names the calls. See entry-abi/SymbolGraph.h.
#pragma once

#include "gcc-plugin/core/Options.h"

#include <string_view>

namespace warpstack::gcc {

/// On the symbol table, once the libraries' functions have their last names:
/// removes the optional symbols that no kernel reaches.
void keepWhatIsReached(const Options &options);

/// Reports what the optimizers have left of the missing symbols.
void reportMissingSymbols(std::string_view assembly);

} // namespace warpstack::gcc
