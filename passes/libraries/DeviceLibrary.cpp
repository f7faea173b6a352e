// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/libraries/DeviceLibrary.h"

#include "entry-abi/FileSymbols.h"
#include "passes/libraries/Heap.h"
#include "passes/support/Signatures.h"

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
  auto model = find_if(module, [](const Function &function) {
    return !function.isDeclaration() && function.hasFnAttribute("target-cpu");
  });
  for (GlobalObject &symbol : library.global_objects())
    symbol.setComdat(nullptr);
  for (Function &function : library) {
    if (function.isIntrinsic())
      continue;
    copyProcessor(model == module.end() ? *module.begin() : *model, function);
    if (function.isDeclaration())
      continue;
    function.addFnAttr(NewAttribute);
    // Without this, AMD's back end finds no bound for the hardware stack.
    function.setDoesNotRecurse();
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
  chooseHeap(**library, module);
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

FileNamesAside::FileNamesAside(
    Module &module, function_ref<bool(const GlobalValue &)> isChosen) {
  for (GlobalValue &symbol : module.global_values()) {
    std::string name = symbol.getName().str();
    if (!name.empty() && isChosen(symbol) &&
        abi::fileLibrarySymbol(name, /*isVariable=*/false) == name) {
      symbols.emplace_back(&symbol, name);
      symbol.setName("");
    }
  }
}

FileNamesAside::~FileNamesAside() {
  for (const auto &[symbol, name] : symbols) {
    // The library's is internal, so any name will do.
    if (GlobalValue *linked = symbol->getParent()->getNamedValue(name))
      linked->setName(name + "_of_library");
    symbol->setName(name);
  }
}

} // namespace warpstack
