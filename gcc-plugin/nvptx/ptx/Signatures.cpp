// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/nvptx/ptx/Signatures.h"

#include "gcc-plugin/nvptx/ptx/ControlFlow.h"

#include <algorithm>

namespace warpstack::gcc::nvptx {

std::string typeOf(const Statement &instruction) {
  return instruction.opcode.substr(instruction.opcode.rfind('.'));
}

std::vector<Argument> argumentsOf(const Statement &callBlock) {
  std::vector<Argument> arguments;
  for (const Statement &step : callBlock.inner)
    if (step.is("st.param"))
      arguments.push_back({typeOf(step), step.operands[1]});
  // A nested function's static chain comes last, straight from its register.
  if (callBlock.call()->mentions("%chain"))
    arguments.push_back(
        {".u64", std::string(namesIn(callBlock.call()->text).back())});
  return arguments;
}

const Statement *findResultStore(const Function &function) {
  auto store = std::ranges::find_if(
      function.body, [](const Statement &step) { return step.is("st.param"); });
  return store == function.body.end() ? nullptr : &*store;
}

bool matchesSignature(const Statement &callBlock, const Function &callee) {
  const Statement *load = resultOf(callBlock);
  const Statement *store = findResultStore(callee);
  return callBlock.call()->guard.empty() &&
         (!load || !store || typeOf(*load) == typeOf(*store)) &&
         std::ranges::equal(argumentsOf(callBlock), callee.parameters,
                            [](const Argument &given, const Statement &taken) {
                              return given.type == typeOf(taken);
                            });
}

} // namespace warpstack::gcc::nvptx
