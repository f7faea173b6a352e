// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/hsa/Dispatches.h"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <thread>

namespace warpstack::hsa {
namespace {

/// A pool allocates whole pages anyway.
constexpr size_t ArgumentGranule = 4096;
/// How often a wait looks for a failure, which no signal reports.
constexpr uint64_t WakesPerSecond = 50;

} // namespace

Dispatches::~Dispatches() {
  (void)waitForStream(nullptr);
  reclaimEnded();
  for (const Dispatch::Supplies &supplies : spare) {
    agent.hsa.poolFree(supplies.arguments);
    agent.hsa.signalDestroy(supplies.signal);
  }
}

void Dispatches::poll(Dispatch &dispatch) {
  if (dispatch.state == Dispatch::Running &&
      agent.hsa.signalLoad(dispatch.signal()) < 1)
    dispatch.state = Dispatch::Ended;
}

void Dispatches::reclaimEnded() {
  std::erase_if(inFlight, [&](const std::shared_ptr<Dispatch> &dispatch) {
    if (dispatch->state != Dispatch::Ended || dispatch->waiters)
      return false;
    spare.push_back(dispatch->supplies);
    return true;
  });
}

Result<Dispatch::Supplies> Dispatches::takeSupplies(size_t argumentBytes) {
  reclaimEnded();
  // Nobody need ever wait for a dispatch. Its stream's oldest ends first.
  for (size_t index = 0; spare.empty() && index < inFlight.size(); ++index) {
    auto sameStream = [&](const std::shared_ptr<Dispatch> &older) {
      return older->stream == inFlight[index]->stream;
    };
    if (std::ranges::none_of(inFlight | std::views::take(index), sameStream)) {
      poll(*inFlight[index]);
      reclaimEnded();
    }
  }
  auto fitting = std::ranges::find_if(spare, [&](const auto &supplies) {
    return supplies.argumentBytes >= argumentBytes;
  });
  if (fitting != spare.end()) {
    Dispatch::Supplies supplies = *fitting;
    spare.erase(fitting);
    return supplies;
  }

  size_t bytes = alignUp(std::max<size_t>(argumentBytes, 1), ArgumentGranule);
  Result<void *> memory = agent.allocate(Agent::Memory::Arguments, bytes);
  WARPSTACK_TRY(memory);
  Dispatch::Supplies supplies = {static_cast<std::byte *>(*memory), bytes};
  Status created =
      agent.hsa.check(agent.hsa.signalCreate(1, 0, nullptr, &supplies.signal),
                      "hsa_signal_create");
  if (created)
    return supplies;
  agent.hsa.poolFree(*memory);
  return created.error();
}

Result<std::shared_ptr<Dispatch>>
Dispatches::add(const Stream &stream, size_t argumentBytes,
                std::optional<Signal> borrowed) {
  Lock lock(mutex);
  WARPSTACK_TRY(status);
  Result<Dispatch::Supplies> supplies = takeSupplies(argumentBytes);
  WARPSTACK_TRY(supplies);
  if (!borrowed)
    agent.hsa.signalStore(supplies->signal, 1);
  std::memset(supplies->arguments, 0, argumentBytes);

  auto dispatch = std::make_shared<Dispatch>();
  dispatch->owner = this;
  dispatch->stream = &stream;
  dispatch->supplies = *supplies;
  dispatch->borrowed = borrowed;
  return inFlight.emplace_back(std::move(dispatch));
}

Status Dispatches::submit(Queue &queue, const Packet &packet) {
  const Driver &hsa = agent.hsa;
  uint64_t index = hsa.addWriteIndex(&queue, 1);
  while (index - hsa.loadReadIndex(&queue) >= queue.size) {
    WARPSTACK_TRY(health());
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
  // The device may start as soon as the first word is valid, doorbell or not.
  auto words = std::bit_cast<std::array<uint32_t, sizeof packet / 4>>(packet);
  auto *slot = reinterpret_cast<uint32_t *>(&queue.packets[index % queue.size]);
  std::copy(words.begin() + 1, words.end(), slot + 1);
  __atomic_store_n(slot, words[0], __ATOMIC_RELEASE);
  hsa.signalStore(queue.doorbell, static_cast<int64_t>(index));
  return {};
}

std::shared_ptr<Dispatch> Dispatches::latest(Lock &, const Stream &stream) {
  for (const auto &dispatch : std::views::reverse(inFlight))
    if (dispatch->stream == &stream)
      return dispatch;
  return nullptr;
}

std::shared_ptr<Dispatch> Dispatches::latest(const Stream &stream) {
  Lock lock(mutex);
  return latest(lock, stream);
}

Result<bool> Dispatches::hasEnded(Dispatch &dispatch) {
  Lock lock(mutex);
  WARPSTACK_TRY(status);
  poll(dispatch);
  return dispatch.state == Dispatch::Ended;
}

bool Dispatches::isAnyUnfinished() {
  Lock lock(mutex);
  return !status || std::ranges::any_of(inFlight, [&](const auto &dispatch) {
    return dispatch->state != Dispatch::Ended &&
           agent.hsa.signalLoad(dispatch->signal()) >= 1;
  });
}

Status Dispatches::wait(Dispatch &dispatch) {
  Lock lock(mutex);
  while (status && dispatch.state != Dispatch::Ended) {
    if (dispatch.state == Dispatch::Watched) {
      changed.wait(lock);
      continue;
    }
    ++dispatch.waiters;
    lock.unlock();
    int64_t value = agent.hsa.signalWait(dispatch.signal(), Condition::Less, 1,
                                         agent.ticksPerSecond / WakesPerSecond,
                                         WaitState::Blocked);
    lock.lock();
    --dispatch.waiters;
    if (value < 1 && dispatch.state == Dispatch::Running)
      dispatch.state = Dispatch::Ended;
    changed.notify_all();
  }
  return status;
}

Status Dispatches::waitForStream(const Stream *stream) {
  std::vector<std::shared_ptr<Dispatch>> awaited;
  {
    Lock lock(mutex);
    for (const auto &dispatch : inFlight)
      if (!stream || dispatch->stream == stream)
        awaited.push_back(dispatch);
  }
  for (const auto &dispatch : awaited)
    WARPSTACK_TRY(wait(*dispatch));
  return health();
}

Status Dispatches::callAfter(const Stream &stream,
                             std::function<void()> callback) {
  Lock lock(mutex);
  std::shared_ptr<Dispatch> dispatch = latest(lock, stream);
  if (!status || !dispatch || dispatch->state == Dispatch::Ended) {
    lock.unlock();
    callback();
    return {};
  }
  if (dispatch->state == Dispatch::Running)
    WARPSTACK_TRY(agent.hsa.check(
        agent.hsa.signalWatch(dispatch->signal(), Condition::Less, 1,
                              signalFell, dispatch.get()),
        "hsa_amd_signal_async_handler"));
  dispatch->state = Dispatch::Watched;
  dispatch->callbacks.push_back(std::move(callback));
  return {};
}

void Dispatches::runCallbacks(Lock &lock, Dispatch &dispatch) {
  while (!dispatch.callbacks.empty()) {
    auto callbacks = std::exchange(dispatch.callbacks, {});
    lock.unlock();
    for (const auto &callback : callbacks)
      callback();
    lock.lock();
  }
}

bool Dispatches::signalFell(int64_t, void *data) {
  auto &dispatch = *static_cast<Dispatch *>(data);
  Dispatches &self = *dispatch.owner;
  Lock lock(self.mutex);
  self.runCallbacks(lock, dispatch);
  dispatch.state = Dispatch::Ended;
  self.changed.notify_all();
  return false;
}

void Dispatches::signalIsReclaimed(Signal signal) {
  Lock lock(mutex);
  std::vector<std::shared_ptr<Dispatch>> watchedByOthers;
  for (const auto &dispatch : inFlight) {
    if (dispatch->borrowed != signal)
      continue;
    dispatch->state = Dispatch::Ended;
    if (dispatch->waiters)
      watchedByOthers.push_back(dispatch);
  }
  for (const auto &dispatch : watchedByOthers)
    changed.wait(lock, [&] { return dispatch->waiters == 0; });
}

void Dispatches::fail(const Failure &cause) {
  Lock lock(mutex);
  if (!status)
    return;
  status = cause;
  // Nothing is added to the list or taken from it from here on.
  for (const auto &dispatch : inFlight)
    runCallbacks(lock, *dispatch);
  changed.notify_all();
}

Status Dispatches::health() {
  Lock lock(mutex);
  return status;
}

} // namespace warpstack::hsa
