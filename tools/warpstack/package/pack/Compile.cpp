// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/package/pack/Compile.h"

#include "tools/warpstack/CudaToolkit.h"
#include "tools/warpstack/Installation.h"
#include "tools/warpstack/Workspace.h"
#include "tools/warpstack/package/LlvmTools.h"
#include "tools/warpstack/package/ir/DeviceCompiler.h"
#include "tools/warpstack/package/ir/Modules.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Config/llvm-config.h"

#include <cstdio>

using namespace llvm;

namespace warpstack::package {
namespace {

void passOnWarnings(Workspace &workspace) {
  std::string log =
      expectedToOptional(workspace.read(Workspace::Log)).value_or("");
  // Unlike errs(), this is safe from many threads.
  std::fputs(log.c_str(), stderr);
}

Expected<std::string> compileIr(const Image &source, const std::string &arch,
                                bool usePlugin, Workspace &workspace) {
  std::optional<unsigned> release = newerProducer(source.bytes);
  // For AMD the plugin sets options that hold for the whole process, and the
  // back end reads some of them only for its first module.
  if (!release && !StringRef(source.triple).starts_with("amdgcn"))
    return compileDeviceIr(source.bytes, arch, usePlugin);
  Expected<std::string> tool = release ? findToolForRelease(*release)
                                       : Expected<std::string>(toolPath());
  if (Error error =
          tool ? workspace.write("in.bc", source.bytes) : tool.takeError())
    return error;
  std::vector<std::string> command = {*tool, CompileCommandName.str(), "in.bc",
                                      "-o=out", "--arch=" + arch};
  if (!usePlugin)
    command.emplace_back("--no-plugin");
  Expected<std::string> code = workspace.run(command, "out");
  if (code)
    passOnWarnings(workspace);
  return code;
}

Expected<std::string> linkCodeObject(StringRef object, Workspace &workspace) {
  Expected<std::string> lld = findLlvmTool("ld.lld", LLVM_VERSION_MAJOR);
  if (Error error = lld ? workspace.write("image.o", object) : lld.takeError())
    return error;
  return workspace.run({*lld, "-shared", "--no-undefined", "--threads=1",
                        "image.o", "-o", "out"},
                       "out");
}

Expected<std::string> findCuda(const CompileOptions &options) {
  if (!options.cudaRoot.empty())
    return options.cudaRoot;
  std::vector<CudaToolkit> toolkits;
  if (Error error = findCudaToolkits().moveInto(toolkits))
    return error;
  if (toolkits.empty())
    return createStringError("a cubin needs CUDA's ptxas; name a toolkit with "
                             "--cuda-path=DIR, or use --emit=ptx");
  return toolkits.front().root;
}

/// Writes image.cubin. -lineinfo leaves the code as it is, and keeps the PTX in
/// the cubin for profilers and the simulator.
Expected<std::string> assemble(ArrayRef<StringRef> modules,
                               const std::string &arch, const std::string &cuda,
                               Workspace &workspace) {
  auto ptxas = [&](StringRef text, const std::string &output,
                   bool linkLater) -> Expected<std::string> {
    if (Error error = workspace.write("image.ptx", text))
      return error;
    std::vector<std::string> command = {cuda + "/bin/ptxas",
                                        "-arch=" + arch,
                                        "-lineinfo",
                                        "image.ptx",
                                        "-o",
                                        output};
    if (linkLater)
      command.emplace_back("--compile-only");
    return workspace.run(command, output);
  };
  if (modules.size() == 1)
    return ptxas(modules[0], "image.cubin", false);

  std::vector<std::string> nvlink = {cuda + "/bin/nvlink", "-arch=" + arch,
                                     "-o", "image.cubin"};
  for (auto [index, text] : enumerate(modules)) {
    nvlink.push_back(std::to_string(index) + ".cubin");
    if (Error error = ptxas(text, nvlink.back(), true).takeError())
      return error;
  }
  return workspace.run(nvlink, "image.cubin");
}

Expected<std::string> assemblePtx(StringRef ptx, std::string arch,
                                  const CompileOptions &options,
                                  Workspace &workspace) {
  Storage storage;
  Expected<Image> image = describeImage(ptx, storage);
  Expected<std::string> cuda = image ? findCuda(options) : image.takeError();
  if (!cuda)
    return cuda.takeError();
  if (arch.empty())
    arch = image->arch;
  std::vector<StringRef> modules = ptxModules(ptx);
  Expected<std::string> cubin = assemble(modules, arch, *cuda, workspace);
  if (!cubin || options.emit == Format::Cubin)
    return cubin;

  std::vector<std::string> command = {
      *cuda + "/bin/fatbinary", "--64", "--create=out",
      // Compressed members would tie the file to drivers that know the method.
      "--compress=false",
      "--image3=kind=elf,file=image.cubin,sm=" + arch.substr(3)};
  // The PTX serves later devices, unless it would need linking first.
  if (modules.size() == 1)
    command.push_back("--image3=kind=ptx,file=image.ptx,sm=" +
                      image->arch.substr(3));
  return workspace.run(command, "out");
}

} // namespace

Expected<std::string> compileImage(const Image &source, std::string arch,
                                   const CompileOptions &options) {
  Workspace workspace;
  if (source.format == Format::Ptx)
    return assemblePtx(source.bytes, std::move(arch), options, workspace);
  Expected<std::string> code =
      compileIr(source, arch, options.usePlugin, workspace);
  if (!code)
    return code;
  if (identifyFormat(*code) == Format::CodeObject)
    return linkCodeObject(*code, workspace);
  if (options.emit == Format::Ptx)
    return code;
  return assemblePtx(*code, std::move(arch), options, workspace);
}

} // namespace warpstack::package
