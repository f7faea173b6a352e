// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Launches kernels on one device, each with the stacks that its tag asks for.
// The launch API and every adapter go through this.
#pragma once

#include "runtime-stubs/host/HardwareStack.h"
#include "runtime-stubs/host/Kernel.h"
#include "runtime-stubs/host/OwningProcess.h"
#include "runtime-stubs/host/Settings.h"
#include "runtime-stubs/host/StackPool.h"

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <tuple>
#include <vector>

namespace warpstack {

namespace files {
class DeviceFiles;
} // namespace files

/// Safe to use from many threads.
class Launcher {
public:
  /// Reads the settings from the environment.
  static Result<std::unique_ptr<Launcher>>
  create(std::unique_ptr<Device> device);
  Launcher(std::unique_ptr<Device> device, Settings settings);
  ~Launcher();

  Device &device() const { return *backEnd; }
  StackPool &pool() { return stacks; }
  /// In a forked child, where it must be neither used nor destroyed.
  bool isInherited() const { return owner.isAnother(); }
  /// Sets them up at the first call, so other programs pay nothing.
  Result<files::DeviceFiles *> files(bool needsAnnex = true);
  /// For an owner that outlives the driver's context. No launch may follow.
  void closeFiles();
  /// Exports them and reports lost writes, for an owner that may never close
  /// them.
  void finishFiles();

  /// Reads the kernel's tag, and refuses one that cannot be launched.
  Result<Kernel> describe(ModuleHandle module, FunctionHandle function,
                          const std::string &name, KernelFacts facts);

  /// `arguments` are the kernel's own, laid out as the driver takes them.
  Status launch(const Kernel &kernel, const Geometry &geometry,
                std::span<const std::byte> arguments, StreamHandle stream);

  /// The same, but if the kernel needs a slot for each block, the grid's first
  /// dimension shrinks to the blocks that can be resident and that memory has
  /// stacks for, as OpenMP allows for teams. The tag may forbid that.
  Status launchTeams(const Kernel &kernel, const Geometry &geometry,
                     std::span<const std::byte> arguments, StreamHandle stream);

  /// For a grid that the caller has fitted to the device, and that shrinks only
  /// for memory. Uses a stream that no other launch is using, and waits.
  Status launchTeamsAndWait(const Kernel &kernel, Geometry geometry,
                            std::span<const std::byte> arguments);

  /// Fills in the abi::PooledLaunch at `record`, once. Anything may then launch
  /// the kernel's pooled entry.
  Status allowUnseenLaunches(const Kernel &kernel, DeviceAddress record);
  /// Writes what those have buffered. For when the program has waited for one.
  void catchUp();
  /// Before the stacks and files are freed.
  void waitForUnseenLaunches();

  /// Frees the stacks that no launch is using. Returns whether there were any.
  bool giveWay();
  /// Memory for the program. Gives up idle stacks rather than fail.
  Result<DeviceAddress> allocate(uint64_t bytes);

  /// What a kernel reported before it trapped, if any did. Also writes
  /// what kernels have buffered, since the process may be about to end.
  std::optional<Failure> fault();
  /// That, or else the given error: a trap fails whichever call comes next.
  Failure explain(const Failure &error);

private:
  /// Null for a kernel that uses none.
  Result<files::DeviceFiles *> filesFor(const Kernel &kernel);
  enum class Grid { Fixed, MayShrink };

  /// What is remembered of a kernel, by its number.
  struct History {
    std::string name;
    uint64_t cycleBytes = 0;
    /// Of its latest launch.
    uint64_t threads = 0, sliceBytes = 0;
    PastNeed past{};
  };

  template <typename Attempt>
  auto givingWayTo(Attempt attempt) {
    return retryAfter([&] { return giveWay(); }, attempt);
  }
  void learnFromSegments();
  Result<StackPlan> plan(const Kernel &kernel, const Geometry &geometry);
  Result<uint32_t> residentBlocks(const Kernel &kernel,
                                  const Geometry &geometry);
  Status start(const Kernel &kernel, const Geometry &geometry,
               std::span<const std::byte> arguments, const StackPlan &plan,
               StackPool::Lease &lease, StreamHandle stream);
  Result<StackPool::Lease> leaseStacks(StackPlan plan, Geometry &geometry,
                                       Grid grid,
                                       std::optional<StreamHandle> stream);
  Status launchInStream(const Kernel &kernel, Geometry geometry, Grid grid,
                        std::span<const std::byte> arguments,
                        StreamHandle stream);
  Status runTeams(const Kernel &kernel, Geometry geometry,
                  std::span<const std::byte> arguments);
  Status fillPooledLaunch(const Kernel &kernel, DeviceAddress record);
  Status inContextOf(const Kernel &kernel, const Status &status);

  const std::unique_ptr<Device> backEnd;
  const Settings settings;
  const OwningProcess owner;
  StackPool stacks;
  HardwareStack hardwareStack;

  /// Guards the next, and is taken before `mutex`.
  std::mutex pooling;
  /// By their numbers.
  std::set<uint32_t> pooledKernels;

  std::mutex mutex;
  std::unique_ptr<files::DeviceFiles> deviceFiles;
  std::vector<History> histories;
  /// By kernel, threads and shared bytes.
  std::map<std::tuple<uint32_t, uint64_t, uint32_t>, uint32_t> occupancy;
};

} // namespace warpstack
