// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Linking and loading code.
#include "core/Text.h"
#include "cuda/Driver.h"
#include "ptx/Cubin.h"
#include "ptx/SavedText.h"

#include <fstream>
#include <sstream>

using namespace gpusim;
using namespace gpusim::cuda;
using ptx::Image;
using ptx::ImageError;

namespace {

ErrorLog parseOptions(unsigned count, CUjit_option *options, void **values) {
  require(count == 0 || (options && values));
  ErrorLog errors;
  ErrorLog information;
  for (unsigned i = 0; i < count; ++i) {
    auto size = static_cast<unsigned>(reinterpret_cast<uintptr_t>(values[i]));
    if (options[i] == CU_JIT_ERROR_LOG_BUFFER)
      errors.buffer = static_cast<char *>(values[i]);
    else if (options[i] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)
      errors.size = size;
    else if (options[i] == CU_JIT_INFO_LOG_BUFFER)
      information.buffer = static_cast<char *>(values[i]);
    else if (options[i] == CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES)
      information.size = size;
  }
  for (const ErrorLog &log : {errors, information})
    if (log.buffer && log.size != 0)
      log.buffer[0] = '\0';
  return errors;
}

/// Turns an ImageError from `step` into a failure of the call.
template <typename Step>
void withLog(const ErrorLog &log, Step step) {
  try {
    step();
  } catch (const ImageError &error) {
    if (log.buffer)
      std::snprintf(log.buffer, log.size, "%s", error.what());
    refuse(error.kind == ImageError::Malformed ? CUDA_ERROR_INVALID_IMAGE
           : error.kind == ImageError::WrongArchitecture
               ? CUDA_ERROR_NO_BINARY_FOR_GPU
               : CUDA_ERROR_INVALID_PTX,
           error.what());
  }
}

CUmodule load(Driver &driver, const void *data, size_t size,
              const ErrorLog &log) {
  require(data != nullptr);
  Context &context = driver.context();
  unsigned architecture = context.device.architecture;
  std::shared_ptr<ptx::Program> program;
  withLog(log, [&] {
    Image image;
    image.add(data, size, architecture);
    program = std::make_shared<ptx::Program>(image, architecture);
    ptx::saveText(image, architecture, driver.settings.ptxFolder);
  });
  program->load(driver.memory, context.owner(),
                driver.counters.modulesLoaded++);
  return &driver.modules.create(context.shared_from_this(), std::move(program));
}

Module &usableModule(Driver &driver, CUmodule handle) {
  Module &module = driver.modules[handle];
  module.context->checkUsable();
  return module;
}

} // namespace

CUresult cuModuleLoad(CUmodule *module, const char *path) {
  return enter([&](Driver &driver) {
    CUmodule &result = out(module);
    std::ifstream file(&out(path), std::ios::binary);
    require(file.is_open(), CUDA_ERROR_FILE_NOT_FOUND);
    std::ostringstream contents;
    contents << file.rdbuf();
    std::string bytes = contents.str();
    result = load(driver, bytes.data(), bytes.size(), {});
  });
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  return cuModuleLoadDataEx(module, image, 0, nullptr, nullptr);
}

CUresult cuModuleLoadFatBinary(CUmodule *module, const void *image) {
  return cuModuleLoadData(module, image);
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image,
                            unsigned optionCount, CUjit_option *options,
                            void **values) {
  return enter([&](Driver &driver) {
    CUmodule &result = out(module);
    result = load(driver, image, Image::unknownSize,
                  parseOptions(optionCount, options, values));
  });
}

CUresult cuModuleUnload(CUmodule module) {
  return enter([&](Driver &driver) {
    Context &context = *usableModule(driver, module).context;
    driver.wait(context, context.allWork());
    driver.modules[module].program->unload(driver.memory);
    driver.kernels.eraseIf(
        [&](const Kernel &kernel) { return &kernel.module == module; });
    driver.modules.erase(module);
  });
}

CUresult cuModuleGetFunction(CUfunction *kernel, CUmodule module,
                             const char *name) {
  return enter([&](Driver &driver) {
    const ptx::Function *function =
        usableModule(driver, module).program->findFunction(&out(name));
    require(function, CUDA_ERROR_NOT_FOUND);
    if (!module->kernels.contains(function))
      module->kernels[function] = &driver.kernels.create(*module, *function);
    out(kernel) = module->kernels[function];
  });
}

CUresult cuModuleGetGlobal_v2(CUdeviceptr *address, size_t *size,
                              CUmodule module, const char *name) {
  return enter([&](Driver &driver) {
    const ptx::Variable *variable =
        usableModule(driver, module).program->findVariable(&out(name));
    require(variable, CUDA_ERROR_NOT_FOUND);
    if (address)
      *address = variable->address;
    if (size)
      *size = variable->size;
  });
}

CUresult cuLinkCreate(unsigned optionCount, CUjit_option *options,
                      void **values, CUlinkState *linker) {
  return cuLinkCreate_v2(optionCount, options, values, linker);
}

CUresult cuLinkCreate_v2(unsigned optionCount, CUjit_option *options,
                         void **values, CUlinkState *linker) {
  return enter([&](Driver &driver) {
    driver.context();
    CUlinkState &result = out(linker);
    result = &driver.linkers.create(parseOptions(optionCount, options, values));
  });
}

CUresult cuLinkAddData(CUlinkState linker, CUjitInputType type, void *data,
                       size_t size, const char *name, unsigned optionCount,
                       CUjit_option *options, void **values) {
  return cuLinkAddData_v2(linker, type, data, size, name, optionCount, options,
                          values);
}

CUresult cuLinkAddData_v2(CUlinkState linker, CUjitInputType type, void *data,
                          size_t size, const char *, unsigned, CUjit_option *,
                          void **) {
  return enter([&](Driver &driver) {
    require(data != nullptr);
    require(type <= CU_JIT_INPUT_FATBINARY, CUDA_ERROR_NOT_SUPPORTED);
    withLog(driver.linkers[linker].log, [&] {
      linker->image.add(data, size, driver.context().device.architecture);
    });
  });
}

CUresult cuLinkComplete(CUlinkState linker, void **image, size_t *size) {
  return enter([&](Driver &driver) {
    withLog(driver.linkers[linker].log, [&] {
      linker->image.linked = false;
      unsigned architecture = driver.context().device.architecture;
      linker->output =
          ptx::writeCubin({linker->image, architecture}, architecture);
    });
    out(image) = linker->output.data();
    if (size)
      *size = linker->output.size();
  });
}

CUresult cuLinkDestroy(CUlinkState linker) {
  return enter([&](Driver &driver) { driver.linkers.erase(linker); });
}
