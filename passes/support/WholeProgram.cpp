// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/support/WholeProgram.h"

#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace warpstack {
namespace {

cl::opt<bool> wholeProgram(
    "warpstack-whole-program",
    cl::desc("Assume that function pointers lead only into the module"));

} // namespace

bool isWholeProgram() { return wholeProgram; }

} // namespace warpstack
