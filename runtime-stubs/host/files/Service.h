// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The host's side of the ports and the log. It makes no call to a driver.
#pragma once

#include "entry-abi/FileService.h"
#include "runtime-stubs/host/Result.h"
#include "runtime-stubs/host/files/Connection.h"
#include "runtime-stubs/host/files/LentStreams.h"
#include "runtime-stubs/host/files/ProcessFacts.h"

#include <atomic>
#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <thread>

namespace warpstack::fortran {
class Server;
} // namespace warpstack::fortran

namespace warpstack::files {

/// The host-mapped memory, which starts as zeros.
struct SharedMemory {
  /// One thread answers them all, so more would gain nothing.
  static constexpr uint32_t PortCount = 4;
  static constexpr uint32_t LogRunCount = 8192;

  abi::FileMailbox mailbox;
  abi::FilePort ports[PortCount];
  abi::LogRun logRuns[LogRunCount];
  alignas(64) char logData[TransferBytes];
  alignas(64) char portData[PortCount][TransferBytes];
  /// Linux lets one variable of the environment have half of this.
  alignas(64) char texts[256 << 10];
};

/// A kernel cannot wake a host thread, so the thread polls while one runs, and
/// less often the longer it is quiet. Between kernels it sleeps.
class Service {
public:
  /// `sharesFiles` says that the device's paths are simply the host's.
  Service(SharedMemory &memory, std::unique_ptr<Backend> backend,
          bool sharesFiles = false);
  ~Service();

  /// Answers FileOperation::MakeAnnex, on the service's thread. Set it before
  /// any kernel starts.
  std::function<int64_t(abi::FileAnnex &)> makeAnnex;

  /// The first call starts the thread.
  Status kernelStarts();
  /// Returns when all that the kernel logged is written.
  void kernelEnded();
  /// For kernels whose starts and ends it is not told of: keeps it polling.
  Status stayAwake();
  /// Does for those what is done at a kernel's end.
  void catchUp();
  /// Waits for the end of every kernel that has started.
  void waitForKernels();
  void emptyLog();
  /// Also empties the host's streams that device code has used.
  void flushForAbort();
  /// Prints why writes failed that no call has reported. Gives whether device
  /// code has lost any output unawares.
  bool reportLosses();
  /// For good. Any request that is not yet answered fails with EIO.
  void stop();

  /// How many requests have been answered since this was last called.
  uint64_t takeRoundTrips() { return roundTrips.exchange(0); }

private:
  void run();
  bool waitForWork();
  bool answerPorts();
  /// Needs `mutex`.
  void giveHostATurn();
  // These need `working`.
  int64_t answer(const FileRequest &request, std::span<char> data);
  int64_t lend(const FileRequest &request, std::span<char> data);
  int64_t dispatch(const FileRequest &request, std::span<char> data);
  void writeLog();
  void writeRun(int32_t handle, std::span<char> bytes);
  int64_t takeLogError(int32_t handle);

  SharedMemory &memory;
  std::atomic<uint64_t> roundTrips = 0;

  /// Guards the next group, and is held during system calls.
  std::mutex working;
  const std::unique_ptr<Backend> backend;
  /// How much of the log is written.
  abi::LogExtent written = {};
  /// By handle: why a logged write failed, until the device asks.
  std::map<int32_t, int64_t> logErrors;
  /// The same, where it is too late to ask.
  std::set<int64_t> unclaimedErrors;
  bool hasLostOutput = false;
  bool hasMetNullStream = false;
  LentStreams lentStreams;
  ProcessFacts process{memory.texts};
  const std::unique_ptr<fortran::Server> fortran;
  /// By handle: the host's turn after which Fortran's unit was last flushed.
  uint32_t fortranTurns[abi::FirstFileHandle] = {};

  std::mutex mutex;
  std::condition_variable changed;
  uint64_t kernels = 0;
  bool staysAwake = false;
  bool stopping = false;
  std::thread thread;
};

} // namespace warpstack::files
