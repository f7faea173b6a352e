// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The environment: lines of NAME=VALUE, without the names' prefix.
#include "runtime-stubs/host/Settings.h"
#include "runtime-stubs/host/files/FileSettings.h"
#include "test/fuzz/Target.h"

#include <vector>

void warpstack::fuzz::run(std::string_view input) {
  std::vector<std::string> lines;
  while (!input.empty())
    lines.push_back("WARPSTACK_" + std::string(takeUntil(input, '\n')));
  std::vector<char *> entries(lines.size() + 1);
  for (size_t i = 0; i < lines.size(); ++i)
    entries[i] = lines[i].data();
  char **before = std::exchange(environ, entries.data());
  Result<Settings> settings = readSettings();
  Result<files::FileSettings> forFiles = files::readFileSettings();
  environ = before;

  auto namesVariable = [](const auto &outcome) {
    return outcome || outcome.error().message.starts_with("WARPSTACK_");
  };
  require(namesVariable(settings) && namesVariable(forFiles),
          "a refusal names its variable");
  require(!settings || settings->stackSize.value_or(1) - 1 < MaxStackBytes,
          "a stack's size is within its limits");
  require(!forFiles || (forFiles->openFiles > abi::FirstFileHandle &&
                        forFiles->openFiles <= abi::MaxDescriptors &&
                        forFiles->memoryBytes && forFiles->timeout.count() > 0),
          "the settings for files are within their limits");
}
