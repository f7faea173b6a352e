// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reads device bitcode.
#include "entry-abi/llvm/KernelArguments.h"
#include "tools/warpstack/Workspace.h"
#include "tools/warpstack/package/LlvmTools.h"
#include "tools/warpstack/package/image/Readers.h"
#include "tools/warpstack/package/ir/Modules.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace warpstack::package {
namespace {

KernelInfo describeKernel(const Function &function, Storage &storage) {
  KernelInfo kernel = {storage.copy(function.getName())};
  for (const llvm::Argument &argument : function.args()) {
    Type *type = passedType(argument);
    if (!type->isSized() || type->isScalableTy())
      continue;
    auto [bytes, alignment] = placeOf(argument);
    kernel.appendArgument(bytes, alignment.value());
  }
  return kernel;
}

StringRef initialBytes(const GlobalVariable &variable, Storage &storage) {
  const auto *data = dyn_cast_or_null<ConstantDataSequential>(
      variable.hasInitializer() ? variable.getInitializer() : nullptr);
  return data ? storage.copy(data->getRawDataValues()) : "";
}

/// This program cannot parse a later release's bitcode, but it can read what
/// that release makes of it.
Error readThroughLlc(unsigned release, ImageReading &reading) {
  Image &image = reading.image;
  Workspace workspace;
  std::string llc;
  std::string code;
  if (Error error = findLlvmTool("llc", release).moveInto(llc))
    return error;
  if (Error error = workspace.write("in.bc", image.bytes))
    return error;
  bool ptx = StringRef(image.triple).starts_with("nvptx");
  // NVPTX takes the module's target from the command line alone.
  std::vector<std::string> command = {llc, "-O0", "in.bc", "-o", "out"};
  append_range(command, ptx ? std::vector{"-mcpu=sm_90", "-mattr=+ptx85"}
                            : std::vector{"-filetype=obj"});
  if (Error error = workspace.run(command, "out").moveInto(code))
    return error;
  Expected<Image> compiled =
      describeImage(reading.storage.copy(code), reading.storage);
  if (!compiled)
    return compiled.takeError();
  image.kernels = std::move(compiled->kernels);
  image.listedKernels = std::move(compiled->listedKernels);
  for (KernelInfo &kernel : image.kernels)
    kernel.hardwareStackBytes.reset();
  return Error::success();
}

} // namespace

Error readBitcode(ImageReading &reading) {
  Image &image = reading.image;
  if (std::optional<unsigned> release = newerProducer(image.bytes)) {
    if (Error error = readTriple(image.bytes).moveInto(image.triple))
      return error;
    if (Error error = readThroughLlc(*release, reading))
      image.unreadReason = "it is bitcode of LLVM " + std::to_string(*release) +
                           ": " + toString(std::move(error));
    return Error::success();
  }

  IrContext context;
  Expected<std::unique_ptr<Module>> module = context.load(image.bytes);
  if (!module)
    return module.takeError();
  image.triple = Triple((*module)->getTargetTriple()).str();
  for (const Function &function : **module)
    if (image.arch.empty())
      image.arch = function.getFnAttribute("target-cpu").getValueAsString();
  for (const Function *kernel : findKernels(**module))
    image.kernels.push_back(describeKernel(*kernel, reading.storage));
  for (const GlobalVariable &variable : (*module)->globals())
    if (variable.hasInitializer() && isAbiVariable(variable.getName()))
      reading.variables.emplace_back(reading.storage.copy(variable.getName()),
                                     initialBytes(variable, reading.storage));
  return Error::success();
}

Expected<std::vector<StringRef>> packagesInBitcode(StringRef bitcode,
                                                   Storage &storage) {
  IrContext context;
  Expected<std::unique_ptr<Module>> module = context.load(bitcode);
  if (!module)
    return module.takeError();
  std::vector<StringRef> packages;
  for (const GlobalVariable &variable : (*module)->globals())
    if (variable.getSection() == ".llvm.offloading")
      packages.push_back(initialBytes(variable, storage));
  return packages;
}

} // namespace warpstack::package
