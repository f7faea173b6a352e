// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/workarounds/Options.h"

#include <mutex>

using namespace llvm;

namespace warpstack {

cl::Option *findOption(Module &module, const Setting &setting) {
  if (!isOn(setting.workaround, module))
    return nullptr;
  cl::Option *option = cl::getRegisteredOptions().lookup(setting.name);
  if (!option)
    reportMismatch(module, setting.workaround->name,
                   "it has no option -" + setting.name);
  return option;
}

void setOption(Module &module, const Setting &setting) {
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  cl::Option *option = findOption(module, setting);
  if (option && option->getNumOccurrences() == 0 &&
      option->addOccurrence(0, setting.name, setting.value))
    reportMismatch(module, setting.workaround->name,
                   "-" + setting.name + " cannot be " + setting.value);
}

} // namespace warpstack
