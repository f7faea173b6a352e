// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/package/ir/Backend.h"

#include "tools/warpstack/package/ir/Compatibility.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

#include <mutex>

using namespace llvm;

namespace warpstack::package {

Expected<std::unique_ptr<TargetMachine>>
createMachine(const Module &module, StringRef processor, StringRef features) {
  static std::once_flag once;
  std::call_once(once, [] {
    InitializeAllTargetInfos();
    InitializeAllTargets();
    InitializeAllTargetMCs();
    InitializeAllAsmPrinters();
    InitializeAllAsmParsers();
  });

  const auto &triple = module.getTargetTriple();
  std::string problem;
  const Target *target = TargetRegistry::lookupTarget(triple, problem);
  if (!target)
    return createStringError(problem);
  // LLVM would only warn, and compile for some other processor.
  std::unique_ptr<MCSubtargetInfo> known(
      target->createMCSubtargetInfo(forTarget(module), "", ""));
  if (!processor.empty() && !known->isCPUStringValid(processor))
    return createStringError("LLVM " + Twine(LLVM_VERSION_MAJOR) +
                             " knows no architecture '" + processor + "'");
  TargetOptions options;
  options.UseInitArray = true;
  return std::unique_ptr<TargetMachine>(target->createTargetMachine(
      triple, processor, features, options, Reloc::PIC_));
}

Expected<std::string> emitCode(Module &module, TargetMachine &machine) {
  Triple triple = tripleOf(module);
  SmallString<0> code;
  raw_svector_ostream out(code);
  legacy::PassManager passes;
  passes.add(new TargetLibraryInfoWrapperPass(triple));
  if (machine.addPassesToEmitFile(passes, out, nullptr,
                                  triple.isNVPTX()
                                      ? CodeGenFileType::AssemblyFile
                                      : CodeGenFileType::ObjectFile))
    return createStringError("LLVM cannot emit code for " + triple.str());
  passes.run(module);
  return std::string(code);
}

} // namespace warpstack::package
