// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What `warpstack inspect` prints.
#pragma once

#include "tools/warpstack/package/inspect/Check.h"

#include "llvm/Support/raw_ostream.h"

namespace warpstack::package {

void printText(llvm::raw_ostream &out, llvm::StringRef path,
               const Contents &contents);

/// One object, on one line.
void printJson(llvm::raw_ostream &out, llvm::StringRef path,
               const Contents &contents, llvm::ArrayRef<Problem> problems);

} // namespace warpstack::package
