// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/adapters/workarounds/StagedCopies.h"

#include "entry-abi/workarounds/Runtime.h"
#include "runtime-stubs/adapters/hsa/Shim.h"

#include <future>
#include <utility>

namespace warpstack::hsa {
namespace {

using Pending = std::vector<std::future<void>>;

/// Null outside such a launch. It has no destructor, since exit handlers run
/// after a thread's, and may launch.
thread_local Pending *pending = nullptr;

struct Watch {
  SignalHandler handler;
  void *data;
  std::promise<void> done;
};

bool runHandler(int64_t value, void *data) {
  auto *watch = static_cast<Watch *>(data);
  if (watch->handler(value, watch->data))
    return true;
  watch->done.set_value();
  delete watch;
  return false;
}

} // namespace

void awaitStagedCopies() {
  if (pending)
    for (const std::future<void> &done : std::exchange(*pending, {}))
      done.wait();
}

#pragma GCC visibility push(default)
extern "C" {

void warpstackMarkFirstPrivate(bool launching) {
  static const bool isOn = workarounds::isOnInRuntime("staged-copies");
  delete std::exchange(pending, launching && isOn ? new Pending : nullptr);
}

Code hsa_amd_signal_async_handler(Signal signal, Condition condition,
                                  int64_t value, SignalHandler handler,
                                  void *data) {
  const Driver &hsa = realDriver();
  if (!pending)
    return hsa.signalWatch(signal, condition, value, handler, data);
  auto *watch = new Watch{handler, data, {}};
  pending->push_back(watch->done.get_future());
  Code code = hsa.signalWatch(signal, condition, value, runHandler, watch);
  // A promise that is destroyed counts as done.
  if (code != Success)
    delete watch;
  return code;
}

} // extern "C"
#pragma GCC visibility pop

} // namespace warpstack::hsa
