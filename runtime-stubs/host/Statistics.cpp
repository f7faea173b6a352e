// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/Statistics.h"

#include "runtime-stubs/host/Settings.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <unistd.h>

namespace warpstack {

Statistics &Statistics::get() {
  // Never destroyed: offload runtimes launch kernels from their destructors.
  static Statistics *instance = [] {
    std::atexit([] { get().write(); });
    return new Statistics;
  }();
  return *instance;
}

void Statistics::setPath(std::string newPath) {
  std::lock_guard lock(mutex);
  path = std::move(newPath);
}

void Statistics::add(const std::string &name, int64_t change) {
  std::lock_guard lock(mutex);
  uint64_t now = counters[name] += change;
  if (auto peak = counters.find(name + "_peak"); peak != counters.end())
    peak->second = std::max(peak->second, now);
}

uint64_t Statistics::value(const std::string &name) {
  std::lock_guard lock(mutex);
  auto counter = counters.find(name);
  return counter == counters.end() ? 0 : counter->second;
}

void Statistics::watch(const void *source, std::function<void()> update) {
  std::lock_guard lock(updatesMutex);
  updates[source] = std::move(update);
}

void Statistics::unwatch(const void *source) {
  std::lock_guard lock(updatesMutex);
  updates.erase(source);
}

void Statistics::write() {
  if (owner.isAnother())
    return;
  std::lock_guard updating(updatesMutex);
  for (const auto &[source, update] : updates)
    update();
  std::lock_guard lock(mutex);
  if (path.empty())
    return;
  std::string name = path;
  if (size_t mark = name.find("%p"); mark != std::string::npos)
    name.replace(mark, 2, std::to_string(getpid()));

  std::ofstream file(absolutePath(name));
  const char *separator = "{";
  for (const auto &[counter, count] : counters) {
    // A level is only of interest through its peak.
    if (counters.contains(counter + "_peak"))
      continue;
    file << separator << '"' << counter << "\": " << count;
    separator = ", ";
  }
  if (!(file << "}" << '\n' << std::flush))
    std::fprintf(stderr, "warpstack: cannot write %s: %s\n", name.c_str(),
                 std::strerror(errno));
}

} // namespace warpstack
