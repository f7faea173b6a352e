// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/adapters/hsa/Ending.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <utility>

namespace warpstack::hsa {
namespace {

constexpr std::chrono::seconds ExitPatience(5);

thread_local bool isEnding = false;

[[noreturn]] void leaveAtOnce() {
  std::lock_guard lock(savingMutex());
  std::fflush(nullptr);
  std::_Exit(EXIT_FAILURE);
}

/// While it loads an image libgomp holds a lock that its exit handler wants.
void limitExitTime() {
  std::thread([] {
    std::this_thread::sleep_for(ExitPatience);
    leaveAtOnce();
  }).detach();
}

} // namespace

// libgomp calls exit, whose handlers destroy the queue. The HSA runtime's own
// thread cannot do that, and one that is launching holds libgomp's locks.
void endProcess(std::function<void()> report) {
  static std::atomic_flag begun;
  if (begun.test_and_set())
    return;
  std::thread([report = std::move(report)] {
    isEnding = true;
    report();
    leaveAtOnce();
  }).detach();
  limitExitTime();
}

void expectFatalExit() {
  // Being the later one, it runs before libgomp's own handler.
  static int registered = on_exit(
      [](int status, void *) {
        if (status == 0 || std::exchange(isEnding, true))
          return;
        limitExitTime();
      },
      nullptr);
  (void)registered;
}

bool isEndingProcess() { return isEnding; }

std::mutex &savingMutex() {
  static std::mutex mutex;
  return mutex;
}

} // namespace warpstack::hsa
