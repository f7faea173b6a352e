// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcn/Disassembler.h"

#include "core/Text.h"

#include <cstring>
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

Disassembler::Disassembler(const char *processor, const char *features) {
  for (const char *part : {"TargetInfo", "TargetMC", "Disassembler"})
    find<void()>(concat("LLVMInitializeAMDGPU", part).c_str())();
  context = find<decltype(LLVMCreateDisasmCPUFeatures)>(
      "LLVMCreateDisasmCPUFeatures")("amdgcn-amd-amdhsa", processor, features,
                                     nullptr, 0, nullptr, nullptr);
  disassemble = find<decltype(LLVMDisasmInstruction)>("LLVMDisasmInstruction");
}

Disassembler::Line Disassembler::read(std::span<uint32_t> words) const {
  char buffer[256];
  size_t size = disassemble(context, reinterpret_cast<uint8_t *>(words.data()),
                            words.size_bytes(), 0, buffer, sizeof buffer);
  if (size == 0)
    return {"(not an instruction)", 0};
  std::string text = buffer + std::strspn(buffer, " \t");
  text.erase(text.find_last_not_of(' ') + 1);
  return {text, size};
}

} // namespace gpusim::gcn
