// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "core/Scheduler.h"

#include <algorithm>
#include <cfenv>
#include <thread>
#include <utility>

namespace gpusim {

Milestone Milestone::endOf(const std::shared_ptr<Queue> &queue) {
  return {queue, queue->finished + queue->pending.size()};
}

bool Milestone::reached() const { return !queue || queue->finished >= count; }

void FairMutex::lock() {
  std::unique_lock guard(mutex);
  uint64_t ticket = issued++;
  turn.wait(guard, [&] { return served == ticket; });
}

void FairMutex::unlock() {
  std::lock_guard guard(mutex);
  ++served;
  turn.notify_all();
}

Milestone Scheduler::submit(const std::shared_ptr<Queue> &queue, Task task,
                            std::vector<Milestone> after) {
  if (!std::exchange(started, true))
    std::thread([this] { work(); }).detach();
  if (queue->pending.empty())
    busy.push_back(queue);
  queue->pending.push_back({std::move(task), std::move(after)});
  wake();
  return Milestone::endOf(queue);
}

void Scheduler::wait(const Milestone &milestone) {
  Waiter waiter(*this);
  taskFinished.wait(mutex, [&] { return milestone.reached(); });
}

bool Scheduler::isWaitingOnCallerAlone() const {
  return waiters != 0 && runningTasks == 1;
}

/// Gives the head of each queue a turn. Returns false if none could use it.
bool Scheduler::runRound() {
  unsigned advanced = 0;
  for (const std::shared_ptr<Queue> &queue : busy) {
    Queue::Entry &head = queue->pending.front();
    if (!std::ranges::all_of(head.after, &Milestone::reached))
      continue;
    Progress progress = head.task();
    advanced += progress != Progress::Blocked;
    if (progress == Progress::Finished) {
      queue->pending.pop_front();
      ++queue->finished;
      taskFinished.notify_all();
    }
  }
  std::erase_if(busy, [](const auto &queue) { return queue->pending.empty(); });
  runningTasks = advanced;
  return advanced != 0;
}

void Scheduler::work() {
  // The program's rounding and flush-to-zero modes are not the device's.
  std::fesetenv(FE_DFL_ENV);
  while (true) {
    std::lock_guard guard(mutex);
    while (!runRound())
      workArrived.wait(mutex);
  }
}

} // namespace gpusim
