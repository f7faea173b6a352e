// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace gpusim {

enum class Progress {
  Running,
  /// Nothing to do until another task ends or Scheduler::wake is called.
  Blocked,
  Finished,
};

/// Does a short stretch of work each time it is called.
using Task = std::function<Progress()>;

struct Queue;

/// The point at which a queue has finished its first `count` tasks.
struct Milestone {
  std::shared_ptr<Queue> queue;
  uint64_t count = 0;

  /// The end of what has been submitted so far.
  static Milestone endOf(const std::shared_ptr<Queue> &queue);
  bool reached() const;
};

/// Tasks that run one after another.
struct Queue {
  struct Entry {
    Task task;
    std::vector<Milestone> after;
  };

  std::deque<Entry> pending;
  uint64_t finished = 0;
};

/// Serves threads in order of arrival, so that neither a long kernel nor a host
/// thread that polls can starve the other.
class FairMutex {
public:
  void lock();
  void unlock();

private:
  std::mutex mutex;
  std::condition_variable turn;
  uint64_t issued = 0;
  uint64_t served = 0;
};

/// Runs every queue on one background thread, which lives as long as the
/// process; so must the scheduler.
///
/// `mutex` guards all of the simulator's state. Tasks run with it held, and so
/// must the callers of these methods.
class Scheduler {
public:
  /// Says, for as long as it lives, that a thread of the host waits for a task.
  class Waiter {
  public:
    explicit Waiter(Scheduler &scheduler) : count(++scheduler.waiters) {}
    Waiter(const Waiter &) = delete;
    ~Waiter() { --count; }

  private:
    unsigned &count;
  };

  Milestone submit(const std::shared_ptr<Queue> &queue, Task task,
                   std::vector<Milestone> after);
  /// Releases the mutex while it waits.
  void wait(const Milestone &milestone);
  void wake() { workArrived.notify_one(); }

  /// True if the host waits and only the calling task can run, so that nothing
  /// is likely to change the memory that it sees.
  bool isWaitingOnCallerAlone() const;

  FairMutex mutex;

private:
  [[noreturn]] void work();
  bool runRound();

  std::vector<std::shared_ptr<Queue>> busy;
  std::condition_variable_any workArrived;
  std::condition_variable_any taskFinished;
  unsigned waiters = 0;
  unsigned runningTasks = 0;
  bool started = false;
};

} // namespace gpusim
