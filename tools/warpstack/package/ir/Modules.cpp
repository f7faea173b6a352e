// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/package/ir/Modules.h"

#include "tools/warpstack/Installation.h"
#include "tools/warpstack/package/Guard.h"
#include "tools/warpstack/package/Input.h"
#include "tools/warpstack/package/ir/Compatibility.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"

#include <mutex>

using namespace llvm;

namespace warpstack::package {
namespace {

constexpr StringLiteral Corrupt = "the bitcode is truncated or corrupt";

void handleDiagnostic(const DiagnosticInfo *info, void *firstError) {
  std::string message;
  raw_string_ostream out(message);
  DiagnosticPrinterRawOStream printer(out);
  info->print(printer);
  message = StringRef(message).rtrim().str();

  auto &kept = *static_cast<std::string *>(firstError);
  if (info->getSeverity() == DS_Error && kept.empty()) {
    kept = message;
  } else if (info->getSeverity() == DS_Warning) {
    static std::mutex mutex;
    std::lock_guard lock(mutex);
    WithColor::warning(errs(), "warpstack") << message << '\n';
  }
}

Expected<std::unique_ptr<Module>> parse(StringRef bytes, LLVMContext &context) {
  if (identify_magic(bytes) == file_magic::bitcode) {
    auto module = parseBitcodeFile({bytes, ""}, context);
    if (!module)
      return within(Corrupt, module.takeError());
    return module;
  }
  SMDiagnostic problem;
  // The parser needs a NUL after the text.
  if (auto module = parseAssemblyString(bytes.str(), problem, context))
    return module;
  return createStringError("it is neither bitcode nor valid LLVM IR: line " +
                           Twine(problem.getLineNo()) + ": " +
                           problem.getMessage());
}

} // namespace

IrContext::IrContext() : context(std::make_unique<LLVMContext>()) {
  context->setDiagnosticHandlerCallBack(handleDiagnostic, &firstError);
}

IrContext::~IrContext() {
  // Destroying a half-read module may crash in its turn.
  if (damaged)
    BuryPointer(std::move(context));
}

Expected<std::unique_ptr<Module>> IrContext::load(StringRef bytes) {
  std::unique_ptr<Module> module;
  Error error = guarded(Corrupt, [&]() -> Error {
    if (Error error = parse(bytes, *context).moveInto(module))
      return error;
    std::string problems;
    raw_string_ostream out(problems);
    if (verifyModule(*module, &out))
      return createStringError("the IR is not valid: " +
                               StringRef(problems).split('\n').first);
    return Error::success();
  });
  if (!error)
    return module;
  damaged = true;
  BuryPointer(std::move(module));
  return error;
}

Error IrContext::takeError() {
  if (firstError.empty())
    return Error::success();
  return createStringError(std::exchange(firstError, {}));
}

std::optional<unsigned> newerProducer(StringRef bitcode) {
  if (identify_magic(bitcode) != file_magic::bitcode)
    return std::nullopt;
  std::string producer;
  // Whoever loads the module reports any damage.
  consumeError(guarded("", [&] {
    return getBitcodeProducerString({bitcode, ""}).moveInto(producer);
  }));
  StringRef version = producer;
  unsigned major = 0;
  if (!version.consume_front("LLVM") || version.consumeInteger(10, major) ||
      major <= LLVM_VERSION_MAJOR)
    return std::nullopt;
  return major;
}

Expected<std::string> findToolForRelease(unsigned release) {
  // A build for any later release reads it too.
  constexpr unsigned Lookahead = 8;
  for (unsigned major = release; major - release < Lookahead; ++major)
    if (std::string path =
            installedPath("libexec/warpstack-llvm-" + Twine(major));
        sys::fs::can_execute(path))
      return path;
  return createStringError("it is bitcode of LLVM " + Twine(release) +
                           ", which this build of warpstack cannot read");
}

Expected<std::string> readTriple(StringRef ir) {
  std::string triple;
  if (identify_magic(ir) != file_magic::bitcode) {
    IrContext context;
    Expected<std::unique_ptr<Module>> module = context.load(ir);
    if (!module)
      return module.takeError();
    return tripleOf(**module).str();
  }
  if (Error error = guarded(Corrupt, [&] {
        return within(Corrupt,
                      getBitcodeTargetTriple({ir, ""}).moveInto(triple));
      }))
    return error;
  return triple;
}

std::vector<Function *> findKernels(Module &module) {
  // Up to LLVM 19, NVPTX marks a kernel as {function, "kernel", 1}.
  SmallPtrSet<const Function *, 32> annotated;
  if (const NamedMDNode *list = module.getNamedMetadata("nvvm.annotations"))
    for (const MDNode *node : list->operands())
      for (unsigned i = 1; i + 1 < node->getNumOperands(); i += 2)
        if (node->getOperand(i) && node->getOperand(i).equalsStr("kernel"))
          annotated.insert(
              mdconst::dyn_extract_or_null<Function>(node->getOperand(0)));

  std::vector<Function *> kernels;
  for (Function &function : module)
    if (!function.isDeclaration() &&
        (annotated.contains(&function) ||
         is_contained({CallingConv::PTX_Kernel, CallingConv::AMDGPU_KERNEL,
                       CallingConv::SPIR_KERNEL},
                      function.getCallingConv())))
      kernels.push_back(&function);
  return kernels;
}

} // namespace warpstack::package
