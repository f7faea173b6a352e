// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "hsa/Runtime.h"

#include <chrono>
#include <thread>

namespace gpusim::hsa {
namespace {

/// Signal operations cannot fail, and have no status to return.
template <typename Body>
auto locked(Body body) {
  Runtime &runtime = Runtime::get();
  std::lock_guard guard(runtime.scheduler.mutex);
  ++runtime.counters.driverCalls;
  return body();
}

int64_t wait(Signal *signal, Signal::Condition condition, int64_t operand,
             uint64_t ticks) {
  return locked([&] {
    // A wait may end early, so a very long one need not be exact.
    std::chrono::nanoseconds limit(10 * std::min(ticks, uint64_t{1} << 50));
    Runtime &runtime = Runtime::get();
    runtime.signalChanged.wait_for(runtime.scheduler.mutex, limit, [&] {
      return signal->satisfies(condition, operand);
    });
    return signal->value;
  });
}

void watch(Signal &signal, const Signal::Watcher &watcher) {
  if (!signal.satisfies(watcher.condition, watcher.operand))
    return signal.watchers.push_back(watcher);
  // A handler may call the runtime, so it needs a thread that holds no lock.
  std::thread([&signal, watcher, value = signal.value] {
    if (watcher.handler(value, watcher.data))
      locked([&] { watch(signal, watcher); });
  }).detach();
}

} // namespace

bool Signal::satisfies(Condition condition, int64_t operand) const {
  bool holds = condition <= NotEqual ? value == operand : value < operand;
  return holds == (condition == Equal || condition == Less);
}

void Signal::set(int64_t updated) {
  value = updated;
  if (queue)
    return ringDoorbell(*queue);
  for (const Watcher &watcher : std::exchange(watchers, {}))
    watch(*this, watcher);
  Runtime::get().signalChanged.notify_all();
  Runtime::get().scheduler.wake();
}

GPUSIM_HSA_API Status hsa_signal_create(int64_t value, uint32_t, Agent *const *,
                                        Signal **signal) {
  return enter([&](Runtime &) {
    require(signal != nullptr);
    *signal = new Signal{value};
  });
}

GPUSIM_HSA_API Status hsa_amd_signal_create(int64_t value, uint32_t count,
                                            Agent *const *consumers, uint64_t,
                                            Signal **signal) {
  return hsa_signal_create(value, count, consumers, signal);
}

GPUSIM_HSA_API Status hsa_signal_destroy(Signal *signal) {
  return enter([&](Runtime &) {
    require(signal && !signal->queue);
    delete signal;
  });
}

GPUSIM_HSA_API int64_t hsa_signal_load_scacquire(Signal *signal) {
  return locked([&] { return signal->value; });
}

GPUSIM_HSA_API int64_t hsa_signal_load_acquire(Signal *signal) {
  return hsa_signal_load_scacquire(signal);
}

GPUSIM_HSA_API void hsa_signal_store_screlease(Signal *signal, int64_t value) {
  locked([&] { signal->set(value); });
}

GPUSIM_HSA_API void hsa_signal_store_release(Signal *signal, int64_t value) {
  hsa_signal_store_screlease(signal, value);
}

GPUSIM_HSA_API void hsa_signal_store_relaxed(Signal *signal, int64_t value) {
  hsa_signal_store_screlease(signal, value);
}

GPUSIM_HSA_API void hsa_signal_subtract_screlease(Signal *signal,
                                                  int64_t value) {
  locked([&] { signal->set(signal->value - value); });
}

GPUSIM_HSA_API int64_t hsa_signal_wait_scacquire(Signal *signal,
                                                 Signal::Condition condition,
                                                 int64_t operand,
                                                 uint64_t ticks, int) {
  return wait(signal, condition, operand, ticks);
}

GPUSIM_HSA_API int64_t hsa_signal_wait_acquire(Signal *signal,
                                               Signal::Condition condition,
                                               int64_t operand, uint64_t ticks,
                                               int) {
  return wait(signal, condition, operand, ticks);
}

GPUSIM_HSA_API Status hsa_amd_signal_async_handler(
    Signal *signal, Signal::Condition condition, int64_t operand,
    bool (*handler)(int64_t, void *), void *data) {
  return enter([&](Runtime &) {
    require(signal && handler);
    watch(*signal, {condition, operand, handler, data});
  });
}

} // namespace gpusim::hsa
