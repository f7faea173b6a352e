// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The counters that WARPSTACK_STATS asks for.
#pragma once

#include "runtime-stubs/host/OwningProcess.h"

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <string>

namespace warpstack {

/// Counters for the whole process. The file is written at exit and at a fault,
/// because stock runtimes abort after one.
class Statistics {
public:
  static Statistics &get();

  /// `%p` in the path stands for the process's number.
  void setPath(std::string path);

  /// Adds to a counter, and raises NAME_peak if that counter exists.
  void add(const std::string &name, int64_t change);
  uint64_t value(const std::string &name);
  void write();

  /// Has `update` called before each write, for a count that kernels change.
  void watch(const void *source, std::function<void()> update);
  void unwatch(const void *source);

private:
  Statistics() = default;

  const OwningProcess owner;
  std::mutex updatesMutex;
  std::map<const void *, std::function<void()>> updates;
  std::mutex mutex;
  std::string path;
  std::map<std::string, uint64_t> counters = {
      {"rpc_round_trips", 0},
      {"stack_allocations", 0},
      {"stack_bytes_peak", 0},
  };
};

} // namespace warpstack
