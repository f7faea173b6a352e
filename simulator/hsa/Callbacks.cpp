// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "hsa/Callbacks.h"

#include <thread>
#include <utility>

namespace gpusim::hsa {

void Callbacks::post(std::function<void()> callback) {
  if (!std::exchange(started, true))
    std::thread([this] { work(); }).detach();
  pending.push_back(std::move(callback));
  posted.notify_one();
}

void Callbacks::work() {
  while (true) {
    std::unique_lock guard(mutex);
    posted.wait(mutex, [&] { return !pending.empty(); });
    std::function<void()> callback = std::move(pending.front());
    pending.pop_front();
    guard.unlock();
    callback();
  }
}

} // namespace gpusim::hsa
