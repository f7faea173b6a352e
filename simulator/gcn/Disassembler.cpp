// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcn/Disassembler.h"

#include "core/Text.h"

#include <dlfcn.h>
#include <llvm-c/Disassembler.h>

namespace gpusim::gcn {
namespace {

void *checked(void *result) {
  if (!result)
    throw std::runtime_error(
        concat("cannot use LLVM's disassembler: ", dlerror()));
  return result;
}

template <typename Function>
Function *find(const char *name) {
  static void *library = checked(dlopen(GPUSIM_LLVM_LIBRARY, RTLD_LAZY));
  return reinterpret_cast<Function *>(checked(dlsym(library, name)));
}

} // namespace

Disassembler::Disassembler(const std::string &processor) {
  for (const char *part : {"TargetInfo", "TargetMC", "Disassembler"})
    find<void()>(concat("LLVMInitializeAMDGPU", part).c_str())();
  context = find<decltype(LLVMCreateDisasmCPU)>("LLVMCreateDisasmCPU")(
      "amdgcn-amd-amdhsa", processor.c_str(), nullptr, 0, nullptr, nullptr);
  disassemble = find<decltype(LLVMDisasmInstruction)>("LLVMDisasmInstruction");
}

Disassembler::Line Disassembler::read(std::span<uint8_t> bytes) const {
  char buffer[256];
  size_t size = disassemble(context, bytes.data(), bytes.size(), 0, buffer,
                            sizeof buffer);
  if (size == 0)
    return {"(not an instruction)", 0};
  std::string text = buffer + 1;
  text.erase(text.find_last_not_of(' ') + 1);
  return {text, size};
}

} // namespace gpusim::gcn
