// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/package/split/Linking.h"

#include "tools/warpstack/package/Input.h"
#include "tools/warpstack/package/ir/Compatibility.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;

namespace warpstack::package {
namespace {

/// An input may be several sources that were linked before.
std::string sourceOf(const Function &kernel, StringRef path) {
  StringRef unit = kernel.getFnAttribute("sycl-module-id").getValueAsString();
  const DISubprogram *debug = kernel.getSubprogram();
  if (unit.empty() && debug && debug->getUnit())
    unit = debug->getUnit()->getFilename();
  return unit.empty() ? path.str() : (path + " (" + unit + ")").str();
}

Error noteKernels(Module &module, StringRef path, LinkedProgram &program) {
  for (Function *kernel : findKernels(module)) {
    auto [known, isNew] =
        program.sources.try_emplace(kernel->getName(), sourceOf(*kernel, path));
    if (!isNew && !kernel->isWeakForLinker() &&
        !program.module->getFunction(kernel->getName())->isWeakForLinker())
      return createStringError("kernel " + kernel->getName() +
                               " is also defined in " + known->second);
    // The linker would drop or rename it, since only the host refers to it.
    if (kernel->hasLinkOnceLinkage())
      kernel->setLinkage(GlobalValue::WeakODRLinkage);
    else if (kernel->hasLocalLinkage())
      kernel->setLinkage(GlobalValue::ExternalLinkage);
  }
  return Error::success();
}

} // namespace

Expected<std::vector<LinkedProgram>> linkByTarget(ArrayRef<SourceFile> files,
                                                  IrContext &context) {
  std::vector<LinkedProgram> programs;
  // Making a linker walks its whole module, so each is made once.
  std::vector<std::unique_ptr<Linker>> linkers;
  auto addFile = [&](const SourceFile &file) -> Error {
    std::unique_ptr<Module> module;
    if (Error error = context.load(file.bytes).moveInto(module))
      return error;
    Triple triple = tripleOf(*module);
    if (!triple.isNVPTX() && !triple.isAMDGCN() && !triple.isSPIR())
      return createStringError("it is not device code: its target is '" +
                               triple.str() +
                               "'. Compile with --offload-device-only");
    size_t index = find_if(programs,
                           [&](const LinkedProgram &program) {
                             return tripleOf(*program.module).getArch() ==
                                    triple.getArch();
                           }) -
                   programs.begin();
    if (index == programs.size()) {
      LinkedProgram &program = programs.emplace_back();
      Error error = noteKernels(*module, file.path, program);
      program.module = std::move(module);
      linkers.emplace_back();
      return error;
    }
    LinkedProgram &program = programs[index];
    if (Error error = noteKernels(*module, file.path, program))
      return error;
    if (!linkers[index])
      linkers[index] = std::make_unique<Linker>(*program.module);
    linkers[index]->linkInModule(std::move(module));
    return context.takeError();
  };

  for (const SourceFile &file : files)
    if (Error error = addFile(file))
      return within(file.path, std::move(error));
  return programs;
}

} // namespace warpstack::package
