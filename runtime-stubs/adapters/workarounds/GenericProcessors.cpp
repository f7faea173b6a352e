// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Release 6.4 of the HSA runtime lists a generic processor after the GPU's own.
// libomptarget 19 compares an image only with the last in the list, and so
// finds that none fits. Later releases compare it with each, in any order.
#include "entry-abi/workarounds/Runtime.h"
#include "runtime-stubs/adapters/hsa/Shim.h"

#include <vector>

namespace warpstack::hsa {

extern "C" [[gnu::visibility("default")]] Code
hsa_agent_iterate_isas(AgentHandle agent, Code (*visit)(Isa, void *),
                       void *data) {
  if (!visit || !workarounds::isOnInRuntime("generic-processors"))
    return realDriver().iterateIsas(agent, visit, data);
  std::vector<Isa> sets;
  Code code = realDriver().iterateIsas(
      agent,
      [](Isa set, void *list) -> Code {
        static_cast<std::vector<Isa> *>(list)->push_back(set);
        return Success;
      },
      &sets);
  for (; code == Success && !sets.empty(); sets.pop_back())
    code = visit(sets.back(), data);
  return code;
}

} // namespace warpstack::hsa
