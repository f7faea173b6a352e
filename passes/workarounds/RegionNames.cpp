// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Clang names a region after its file, its function and its line, and makes
// that name weak. So where one source is compiled twice with different macros,
// the regions of its static functions are taken for one, and each unit runs the
// same kernel. This puts the unit into the names, alike on host and device.
#include "passes/support/Trace.h"
#include "passes/workarounds/Passes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-region-names"
STATISTIC(NumRenamed, "Symbols that were named after their unit");

namespace warpstack {
namespace {

// Only a compiler that makes both sides of a unit is given it.
cl::opt<std::string> unitOption(
    "warpstack-unit", cl::Hidden,
    cl::desc("What tells this unit from others of the same source file"));

constexpr char DoneFlag[] = "warpstack-region-names";

/// The name with `unit` in place of the number of the source's disk. Other
/// units may rightly share a region in a C++ function that is not static.
std::optional<std::string> rename(StringRef name, StringRef unit) {
  static const Regex pattern(
      "^(.*__omp_offloading_)[0-9a-f]+(_[0-9a-f]+_(.*)_l[0-9].*)$");
  SmallVector<StringRef> parts;
  if (!pattern.match(name, &parts))
    return std::nullopt;
  StringRef function = parts[3];
  static const Regex isStatic("^_Z(.*[^A-Z])?[ZN]*L[0-9]|_GLOBAL__N_");
  if (function == "main" ||
      (function.starts_with("_Z") && !isStatic.match(function)))
    return std::nullopt;
  return (parts[1] + unit + parts[2]).str();
}

/// The host's table has each kernel's name as a string.
void renameText(GlobalVariable &variable, StringRef unit) {
  auto *text = dyn_cast<ConstantDataArray>(variable.getInitializer());
  std::optional<std::string> name = text && text->isCString()
                                        ? rename(text->getAsCString(), unit)
                                        : std::nullopt;
  if (!name)
    return;
  Constant *bytes = ConstantDataArray::getString(variable.getContext(), *name);
  auto *renamed = new GlobalVariable(*variable.getParent(), bytes->getType(),
                                     true, variable.getLinkage(), bytes);
  renamed->copyAttributesFrom(&variable);
  renamed->takeName(&variable);
  variable.replaceAllUsesWith(renamed);
  variable.eraseFromParent();
}

} // namespace

void nameRegionsAfterUnit(Module &module) {
  if (!unitOption.getNumOccurrences() || module.getModuleFlag(DoneFlag))
    return;
  module.addModuleFlag(Module::Max, DoneFlag, 1);
  std::string unit = utohexstr(
      uint32_t(xxh3_64bits(module.getSourceFileName() + " " + unitOption)),
      /*LowerCase=*/true);
  for (GlobalVariable *pointer :
       to_vector(make_pointer_range(module.globals()))) {
    GlobalVariable &variable = *pointer;
    // Each library has its own image, and so its own copy of any region.
    if (variable.getName().ends_with(".region_id") &&
        !variable.hasLocalLinkage())
      variable.setVisibility(GlobalValue::HiddenVisibility);
    if (variable.getName().starts_with(".offloading.entry_name"))
      renameText(variable, unit);
  }
  for (GlobalObject &symbol : module.global_objects())
    if (std::optional<std::string> name = rename(symbol.getName(), unit)) {
      WARPSTACK_TRACE(NumRenamed, symbol.getName() << " becomes " << *name);
      symbol.setName(*name);
    }
}

} // namespace warpstack
