// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/DeviceLibrary.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;

namespace warpstack {
namespace {

/// Tells the library's functions from the module's during the link.
constexpr char NewAttribute[] = "warpstack-just-linked";

/// Removes whatever could disagree with the user's options.
void adapt(Module &library, const Module &module) {
  library.setTargetTriple(module.getTargetTriple());
  library.setDataLayout(module.getDataLayout());
  for (NamedMDNode &metadata : make_early_inc_range(library.named_metadata()))
    library.eraseNamedMetadata(&metadata);
  for (Function &function : library) {
    function.removeFnAttr("target-cpu");
    function.removeFnAttr("target-features");
    function.setComdat(nullptr);
    if (!function.isDeclaration())
      function.addFnAttr(NewAttribute);
  }
}

} // namespace

std::vector<Function *> linkDeviceLibrary(Module &module, StringRef bitcode) {
  LLVMContext &context = module.getContext();
  Expected<std::unique_ptr<Module>> library =
      parseBitcodeFile(MemoryBufferRef(bitcode, "warpstack"), context);
  if (!library) {
    context.emitError("warpstack: cannot read the plugin's device code: " +
                      toString(library.takeError()));
    return {};
  }
  adapt(**library, module);
  // The linker has reported why, if it fails.
  if (Linker::linkModules(module, std::move(*library), Linker::LinkOnlyNeeded))
    return {};

  std::vector<Function *> added;
  for (Function &function : module) {
    if (!function.hasFnAttribute(NewAttribute))
      continue;
    function.removeFnAttr(NewAttribute);
    function.setLinkage(GlobalValue::InternalLinkage);
    added.push_back(&function);
  }
  return added;
}

} // namespace warpstack
