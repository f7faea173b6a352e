// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "core/Scheduler.h"

namespace gpusim::hsa {

/// Calls the program back from one thread, as AMD's runtime does. So a callback
/// that waits holds up the others.
class Callbacks {
public:
  /// The callers of `post` hold `mutex`. The callbacks do not.
  explicit Callbacks(FairMutex &mutex) : mutex(mutex) {}

  void post(std::function<void()> callback);

private:
  [[noreturn]] void work();

  FairMutex &mutex;
  std::deque<std::function<void()>> pending;
  std::condition_variable_any posted;
  bool started = false;
};

} // namespace gpusim::hsa
