// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Distributions build LLVM without -debug-only and without the report of
// -stats, but keep what a plugin needs to supply both.
#include "passes/support/Trace.h"

#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace warpstack {
namespace {

const bool hostHasDebugOutput = cl::getRegisteredOptions().count("debug-only");

void chooseDebugTypes(const std::string &type) {
  static std::vector<std::string> types;
  types.push_back(type);
  auto names = to_vector(map_range(types, std::mem_fn(&std::string::c_str)));
  setCurrentDebugTypes(names.data(), names.size());
  DebugFlag = true;
}

const auto debugOnly =
    hostHasDebugOutput
        ? nullptr
        : std::make_unique<cl::list<std::string>>(
              "debug-only", cl::CommaSeparated, cl::Hidden,
              cl::desc("Say what these passes of warpstack's change"),
              cl::callback(
                  [](const std::string &type) { chooseDebugTypes(type); }));

} // namespace

void printStatisticsIfAsked() {
  const cl::Option *asked = cl::getRegisteredOptions().lookup("stats");
  if (hostHasDebugOutput || !asked || !asked->getNumOccurrences() ||
      GetStatistics().empty())
    return;
  PrintStatistics(errs());
  ResetStatistics();
}

} // namespace warpstack
