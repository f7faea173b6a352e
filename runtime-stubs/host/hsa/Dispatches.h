// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The kernels in flight on one agent. HSA has no streams or events, only a
// signal for each packet, so this keeps the account that they are made from.
#pragma once

#include "runtime-stubs/host/hsa/Agent.h"

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>

namespace warpstack::hsa {

class Dispatches;
class Stream;

/// One packet's argument buffer and completion signal. Both serve a later
/// packet once this one has ended.
class Dispatch {
public:
  std::byte *arguments() const { return supplies.arguments; }
  Signal signal() const { return borrowed.value_or(supplies.signal); }

private:
  friend Dispatches;
  struct Supplies {
    std::byte *arguments = nullptr;
    size_t argumentBytes = 0;
    Signal signal = {};
  };
  /// Only the signal's handler ends a watched dispatch, after its callbacks.
  enum State { Running, Watched, Ended };

  Dispatches *owner = nullptr;
  const Stream *stream = nullptr;
  Supplies supplies;
  std::optional<Signal> borrowed;
  State state = Running;
  /// Threads that are inside a wait for the signal.
  unsigned waiters = 0;
  std::vector<std::function<void()>> callbacks;
};

/// Safe to use from many threads.
class Dispatches {
public:
  explicit Dispatches(Agent agent) : agent(std::move(agent)) {}
  /// Waits for all. After a failure that is impossible, so do not destroy it.
  ~Dispatches();

  /// For a packet that the caller is about to submit. Its completion signal is
  /// `borrowed`, which another library owns, or else one of ours.
  Result<std::shared_ptr<Dispatch>> add(const Stream &stream,
                                        size_t argumentBytes,
                                        std::optional<Signal> borrowed = {});
  /// Waits for room in the queue.
  Status submit(Queue &queue, const Packet &packet);

  /// Null if all of the stream's have ended.
  std::shared_ptr<Dispatch> latest(const Stream &stream);
  Result<bool> hasEnded(Dispatch &dispatch);
  /// Whether the device has yet to end one, as it never does after a trap.
  bool isAnyUnfinished();
  Status wait(Dispatch &dispatch);
  /// Null stands for every stream.
  Status waitForStream(const Stream *stream);
  /// Runs `callback` once the stream's latest dispatch, whose signal must be
  /// ours, has ended or failed. Waits for it return only after that.
  Status callAfter(const Stream &stream, std::function<void()> callback);

  /// The owner is about to reset or destroy a signal, so it has seen the end of
  /// whatever borrowed it.
  void signalIsReclaimed(Signal signal);

  /// After a trap no signal changes again. This ends every wait with `cause`.
  void fail(const Failure &cause);
  /// The first cause given to `fail`.
  Status health();

private:
  using Lock = std::unique_lock<std::mutex>;

  std::shared_ptr<Dispatch> latest(Lock &, const Stream &stream);
  void poll(Dispatch &dispatch);
  void reclaimEnded();
  Result<Dispatch::Supplies> takeSupplies(size_t argumentBytes);
  void runCallbacks(Lock &lock, Dispatch &dispatch);
  static bool signalFell(int64_t value, void *dispatch);

  const Agent agent;
  std::mutex mutex;
  std::condition_variable changed;
  /// Oldest first.
  std::vector<std::shared_ptr<Dispatch>> inFlight;
  std::vector<Dispatch::Supplies> spare;
  Status status;
};

} // namespace warpstack::hsa
