// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/libraries/Throws.h"

#include "entry-abi/ThrowSymbols.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {

unsigned abortInsteadOfThrowing(function *body) {
  for (gimple *statement : statementsOf(body))
    if (abi::onlyFails(externalCalleeName(statement)))
      replaceWithAbort(statement);
  return 0;
}

} // namespace warpstack::gcc
