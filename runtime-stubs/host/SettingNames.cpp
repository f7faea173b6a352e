// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/SettingNames.h"

#include "entry-abi/workarounds/Workaround.h"
#include "runtime-stubs/host/Settings.h"
#include "runtime-stubs/host/files/FileSettings.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <numeric>
#include <unistd.h>
#include <vector>

namespace warpstack {
namespace {

constexpr std::string_view Prefix = "WARPSTACK_";

/// The settings of the runtime, the adapters and the tools. A program passes
/// its environment on, so each of them accepts those of the others.
constexpr std::string_view KnownNames[] = {
    StackSizeVariable,        HardwareStackSizeVariable,
    MemoryLimitVariable,      ProfileVariable,
    StatisticsVariable,       files::StoreVariable,
    files::RootVariable,      files::SocketVariable,
    files::TimeoutVariable,   files::SizeVariable,
    files::PreloadVariable,   files::ExportVariable,
    files::OpenFilesVariable, files::TraceVariable,
    "WARPSTACK_CUDA_ROOT",    "WARPSTACK_LIBGOMP_PLUGIN",
    "WARPSTACK_TOOLCHAINS",   workarounds::SwitchVariable};

/// Module systems and build scripts describe any package with such words.
constexpr std::string_view ReservedWords[] = {
    "BIN",  "BUILD",  "DIR",  "HOME",   "INC", "INCLUDE", "LIB",
    "PATH", "PREFIX", "ROOT", "SOURCE", "SRC", "TEST",    "VERSION"};

bool isAccepted(std::string_view name) {
  std::string_view rest = name.substr(Prefix.size());
  return std::ranges::count(KnownNames, name) ||
         std::ranges::count(ReservedWords, rest.substr(0, rest.find('_')));
}

size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (char character : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      size_t replaced = diagonal + (character != to[i - 1]);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

void warnOfUnknown(std::string_view name) {
  auto distance = [&](std::string_view known) {
    return editDistance(name, known);
  };
  std::string_view nearest = std::ranges::min(KnownNames, {}, distance);
  std::string advice = distance(nearest) <= (nearest.size() - Prefix.size()) / 2
                           ? "did you mean " + std::string(nearest) + "?"
                           : "unset it";
  std::fprintf(stderr, "warpstack: warning: %s is not a setting; %s\n",
               std::string(name).c_str(), advice.c_str());
}

} // namespace

void warnOfUnknownSettings() {
  static std::atomic_flag hasWarned;
  std::vector<std::string_view> unknown;
  for (char **entry = environ; entry && *entry; ++entry) {
    std::string_view text = *entry;
    std::string_view name = text.substr(0, text.find('='));
    if (name.starts_with(Prefix) && !isAccepted(name))
      unknown.push_back(name);
  }
  if (!unknown.empty() && !hasWarned.test_and_set())
    std::ranges::for_each(unknown, warnOfUnknown);
}

bool blamesSetting(const Failure &failure) {
  return std::ranges::any_of(KnownNames, [&](std::string_view name) {
    return failure.message.find(std::string(name) + ": ") != std::string::npos;
  });
}

} // namespace warpstack
