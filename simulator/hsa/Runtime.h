// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The objects behind the HSA runtime's handles. The C interface wraps each
// handle in a structure of one word, which is passed just as a pointer is.
#pragma once

#include "core/Settings.h"
#include "gcn/Dispatch.h"

#include <cstring>
#include <set>

#define GPUSIM_HSA_API extern "C" [[gnu::visibility("default")]]

namespace gpusim::hsa {

enum Status : int {
  Success = 0,
  UnknownError = 0x1000,
  InvalidArgument = 0x1001,
  InvalidAllocation = 0x1003,
  InvalidAgent = 0x1004,
  OutOfResources = 0x1008,
  InvalidPacket = 0x1009,
  NotInitialized = 0x100b,
  InvalidCodeObject = 0x1010,
  InvalidSymbolName = 0x1013,
  HardwareException = 0x1016,
  IllegalInstruction = 42,
  MemoryFault = 43,
};

struct Agent;

/// Serves as a region too.
struct Pool {
  enum Flags : uint32_t { Arguments = 1, FineGrained = 2, CoarseGrained = 4 };

  Agent *agent;
  uint32_t flags;
};

/// Serves as its own instruction set too.
struct Agent {
  Agent(unsigned ordinal, std::string processor, unsigned computeUnits);

  /// The host comes first, and the rest are GPUs.
  bool isHost() const { return ordinal == 0; }
  Owner owner() const { return {ordinal, ordinal}; }

  unsigned ordinal;
  std::string processor;
  Residency residency;
  std::vector<Pool> pools;
  uint64_t usedBytes = 0;
  uint64_t nanoseconds = 0;
  /// A kernel has faulted, so nothing more runs.
  bool failed = false;
};

struct PacketQueue;

struct Signal {
  enum Condition : int { Equal, NotEqual, Less, GreaterOrEqual };

  struct Watcher {
    Condition condition;
    int64_t operand;
    bool (*handler)(int64_t, void *);
    void *data;
  };

  bool satisfies(Condition condition, int64_t operand) const;
  void set(int64_t updated);

  int64_t value = 0;
  std::vector<Watcher> watchers{};
  /// The queue whose doorbell this is.
  PacketQueue *queue = nullptr;
};

/// Hands the packets that have been published to the scheduler.
void ringDoorbell(PacketQueue &queue);

struct Executable {
  std::vector<std::shared_ptr<gcn::CodeObject>> objects;
};

struct Runtime {
  /// Never destroyed, since offload runtimes call it while the process exits.
  static Runtime &get();

  Agent &agent(Agent *handle);
  std::shared_ptr<gcn::CodeObject> codeAt(uint64_t address) const;

  Scheduler scheduler;
  std::condition_variable_any signalChanged;
  unsigned users = 0;
  Settings settings;
  Counters counters;
  AddressSpace memory;
  std::deque<Agent> agents;
  std::set<Executable *> executables;
  /// How often each host address has been locked.
  std::map<const void *, unsigned> locks;
};

/// Makes the current call return `status`.
struct Failure {
  Status status;
};

inline void require(bool condition, Status status = InvalidArgument) {
  if (!condition)
    throw Failure{status};
}

/// Fails the current call, and prints why.
[[noreturn]] void refuse(Status status, const std::string &reason);

/// Stores the answer to a query, as a T.
template <typename T>
void answer(void *result, const T &value) {
  require(result != nullptr);
  std::memcpy(result, &value, sizeof(T));
}

/// Runs the body of an entry point: locks, counts, and turns a Failure into a
/// status.
Status enter(const std::function<void(Runtime &)> &body,
             bool needsInitialization = true);

/// Calls back for each item that `collect` lists. The callback may call the
/// runtime, and stops the iteration with any status other than success.
template <typename T, typename Collector>
Status iterate(Status (*callback)(T *, void *), void *data, Collector collect) {
  std::vector<T *> items;
  Status status = enter([&](Runtime &runtime) {
    require(callback != nullptr);
    collect(runtime, items);
  });
  for (size_t i = 0; i < items.size() && status == Success; ++i)
    status = callback(items[i], data);
  return status;
}

} // namespace gpusim::hsa
