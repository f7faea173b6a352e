// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/targets/Target.h"

#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace warpstack {

std::unique_ptr<Target> createTarget(const Module &module) {
  switch (Triple(module.getTargetTriple()).getArch()) {
  case Triple::nvptx64:
    return createNvptxTarget();
  case Triple::amdgcn:
    return createAmdgcnTarget();
  default:
    return nullptr;
  }
}

} // namespace warpstack
