// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/files/Service.h"

#include "runtime-stubs/host/files/CallReports.h"
#include "runtime-stubs/host/files/FortranUnits.h"
#include "runtime-stubs/host/files/StandardStreams.h"
#include "runtime-stubs/host/fortran/Server.h"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>

namespace warpstack::files {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// After a request the next is likely soon, so the thread does not yet sleep.
constexpr auto Attentive = 200us;
constexpr auto LongestNap = 1ms;
/// How soon a running kernel's output appears.
constexpr auto LogInterval = 20ms;

template <typename T>
T load(T &word) {
  return std::atomic_ref(word).load(std::memory_order_acquire);
}

void publish(uint32_t &word, uint32_t value) {
  std::atomic_ref(word).store(value, std::memory_order_release);
}

/// The program's handlers are for its own threads, but a broken pipe should
/// end it, or not, as if the launching thread had written.
void blockSignals() {
  sigset_t signals;
  sigfillset(&signals);
  sigdelset(&signals, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

} // namespace

Service::Service(SharedMemory &memory, std::unique_ptr<Backend> backend,
                 bool sharesFiles)
    : memory(memory), backend(std::move(backend)),
      fortran(std::make_unique<fortran::Server>(sharesFiles)) {}

Service::~Service() { stop(); }

Status Service::kernelStarts() {
  std::lock_guard lock(mutex);
  try {
    if (!thread.joinable() && !stopping)
      thread = std::thread([this] { run(); });
  } catch (const std::system_error &error) {
    return Failure{FailureKind::OutOfMemory,
                   std::string("cannot start the file service: ") +
                       error.what()};
  }
  ++kernels;
  giveHostATurn();
  changed.notify_all();
  return {};
}

void Service::kernelEnded() {
  emptyLog();
  std::lock_guard lock(mutex);
  --kernels;
  giveHostATurn();
  changed.notify_all();
}

Status Service::stayAwake() {
  WARPSTACK_TRY(kernelStarts());
  std::lock_guard lock(mutex);
  staysAwake = true;
  --kernels;
  changed.notify_all();
  return {};
}

void Service::catchUp() {
  emptyLog();
  std::lock_guard lock(mutex);
  giveHostATurn();
}

void Service::giveHostATurn() {
  publish(memory.mailbox.hostTurns, load(memory.mailbox.hostTurns) + 1);
}

void Service::waitForKernels() {
  std::unique_lock lock(mutex);
  changed.wait(lock, [&] { return kernels == 0; });
}

void Service::emptyLog() {
  std::lock_guard lock(working);
  writeLog();
}

void Service::flushForAbort() {
  std::lock_guard lock(working);
  writeLog();
  if (int64_t error = lentStreams.flushAll())
    unclaimedErrors.insert(error);
}

bool Service::reportLosses() {
  std::lock_guard lock(working);
  writeLog();
  for (const auto &[handle, error] : std::exchange(logErrors, {}))
    unclaimedErrors.insert(error);
  for (int64_t error : std::exchange(unclaimedErrors, {})) {
    std::fprintf(stderr,
                 "warpstack: device code did not flush a stream, and some of "
                 "what it wrote was lost: %s\n",
                 std::strerror(static_cast<int>(-error)));
    hasLostOutput = true;
  }
  return hasLostOutput || hasMetNullStream;
}

void Service::stop() {
  std::unique_lock lock(mutex);
  if (std::exchange(stopping, true))
    return;
  changed.notify_all();
  lock.unlock();
  if (thread.joinable())
    thread.join();
  publish(memory.mailbox.stopped, 1);
  reportLosses();
}

bool Service::waitForWork() {
  std::unique_lock lock(mutex);
  changed.wait(lock, [&] { return kernels != 0 || staysAwake || stopping; });
  return !stopping;
}

void Service::run() {
  blockSignals();
  pthread_setname_np(pthread_self(), "warpstack-files");
  Clock::time_point lastRequest = Clock::now();
  Clock::time_point lastLog = lastRequest;
  while (waitForWork()) {
    bool answered = answerPorts();
    Clock::time_point now = Clock::now();
    if (answered) {
      lastRequest = lastLog = now;
    } else if (now - lastLog > LogInterval) {
      emptyLog();
      lastLog = now;
    } else if (now - lastRequest < Attentive) {
      std::this_thread::yield();
    } else {
      // A launch cuts the nap short.
      std::unique_lock lock(mutex);
      auto nap = std::min<Clock::duration>((now - lastRequest) / 8, LongestNap);
      if (changed.wait_for(lock, nap) == std::cv_status::no_timeout)
        lastRequest = Clock::now();
    }
  }
}

bool Service::answerPorts() {
  bool answered = false;
  for (uint32_t i = 0; i < SharedMemory::PortCount; ++i) {
    abi::FilePort &port = memory.ports[i];
    uint32_t ticket = load(port.asked);
    if (ticket == port.answered)
      continue;
    std::lock_guard lock(working);
    port.result = answer(FileRequest(port.request), memory.portData[i]);
    publish(port.answered, ticket);
    answered = true;
  }
  return answered;
}

int64_t Service::answer(const FileRequest &request, std::span<char> data) {
  writeLog();
  if (!fits(request, data.size()))
    return -EINVAL;
  if (request.operation == FileOperation::Trace)
    return printTrace(data.first(request.sendBytes));

  ++roundTrips;
  if (ProcessFacts::answers(request.operation))
    return process.perform(request, data);
  switch (request.operation) {
  case FileOperation::RewindLog:
    written = {0, 0, static_cast<uint16_t>(written.epoch + 1)};
    return takeLogError(request.handle);
  case FileOperation::Flush: {
    int64_t error = takeLogError(request.handle);
    return error || request.handle < abi::LentHandles
               ? error
               : lentStreams.perform(request, data);
  }
  case FileOperation::Fortran:
    std::ranges::fill(fortranTurns, 0);
    return fortran->answer(request, data);
  case FileOperation::Borrow:
    return lend(request, data);
  case FileOperation::MakeAnnex: {
    abi::FileAnnex annex = {};
    int64_t result = makeAnnex ? makeAnnex(annex) : -ENOSYS;
    std::memcpy(data.data(), &annex, sizeof annex);
    return result;
  }
  case FileOperation::NullStream:
    return std::exchange(hasMetNullStream, true)
               ? 0
               : printNullStream(data.first(request.sendBytes));
  case FileOperation::Close: {
    int64_t result = dispatch(request, data);
    int64_t error = takeLogError(request.handle);
    return error ? error : result;
  }
  case FileOperation::Write:
    if (int64_t error = takeLogError(request.handle))
      return error;
    [[fallthrough]];
  default:
    return dispatch(request, data);
  }
}

int64_t Service::lend(const FileRequest &request, std::span<char> data) {
  int64_t result = lentStreams.perform(request, data);
  // The handle's error may be that of an earlier stream at the same address.
  if (int64_t error = takeLogError(static_cast<int32_t>(result)))
    unclaimedErrors.insert(error);
  return result;
}

int64_t Service::dispatch(const FileRequest &request, std::span<char> data) {
  int32_t handle = pathCount(request.operation) == 0 ? request.handle : -1;
  if (handle > abi::LentHandles)
    return lentStreams.perform(request, data);
  if (handle < 0 || handle >= abi::FirstFileHandle)
    return backend->perform(request, data);
  if (uint32_t turns = load(memory.mailbox.hostTurns);
      handle != STDIN_FILENO &&
      std::exchange(fortranTurns[handle], turns) != turns)
    flushFortranUnit(handle);
  return performOnStandardStream(request, data);
}

int64_t Service::takeLogError(int32_t handle) {
  auto entry = logErrors.extract(handle);
  return entry ? entry.mapped() : 0;
}

void Service::writeRun(int32_t handle, std::span<char> bytes) {
  // After a failure the rest is dropped, so that the file has no gap.
  while (!bytes.empty() && !logErrors.contains(handle)) {
    int64_t count =
        dispatch({FileOperation::Write, handle, 0, 0, abi::AtPosition,
                  static_cast<uint32_t>(bytes.size())},
                 bytes);
    if (count > 0)
      bytes = bytes.subspan(count);
    else
      logErrors[handle] = count ? count : -EIO;
  }
}

void Service::writeLog() {
  auto extent = abi::LogExtent::unpack(load(memory.mailbox.logExtent));
  if (extent.epoch != written.epoch || extent.bytes > sizeof memory.logData ||
      extent.runs > SharedMemory::LogRunCount)
    return;
  // The last run that was written may have grown.
  for (uint32_t i = written.runs ? written.runs - 1 : 0; i < extent.runs; ++i) {
    uint32_t end = extent.bytes;
    if (i + 1 < extent.runs)
      end = std::min(end, memory.logRuns[i + 1].start);
    if (end <= written.bytes)
      continue;
    writeRun(memory.logRuns[i].handle,
             {memory.logData + written.bytes, memory.logData + end});
    written.bytes = end;
  }
  written.runs = extent.runs;
}

} // namespace warpstack::files
