// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The HSA API: queues, signals, memory, executables and counters.
#include "GcnHarness.h"

#include <cstring>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace gpusim::test {
namespace {

/// Waits for word 100 of the buffer to be 1.
constexpr const char *waiter = R"(
  v_mov_b32 v3, 0
again:
  global_load_dword v2, v3, s[6:7] offset:400 glc
  s_waitcnt 0
  v_cmp_ne_u32 vcc, 1, v2
  s_cbranch_vccnz again)";
constexpr const char *releaser =
    "v_mov_b32 v3, 1\n global_store_dword v1, v3, s[6:7] offset:400\n s_endpgm";

class Hsa : public Gcn {
protected:
  /// Gives the packets a moment, and returns how many have not completed.
  int64_t stillPending() {
    constexpr uint64_t ticks = 2'000'000;
    return hsa_signal_wait_scacquire(pending, Less, 1, ticks, 0);
  }
  void releaseFromHost() {
    uint32_t one = 1;
    EXPECT_EQ(hsa_memory_copy(static_cast<uint32_t *>(data) + 100, &one, 4), 0);
  }
};

TEST_F(Hsa, KernelsOverlapWithinAQueueAndAcrossQueues) {
  uint64_t first = loadKernel(waiter);
  uint64_t second = loadKernel(releaser);
  for (HsaQueue *other : {queue, createQueue()}) {
    hsa_amd_memory_fill(data, 0, bufferWords);
    submit({first});
    submit({second}, other);
    EXPECT_EQ(finish(), 0);
    EXPECT_EQ(readBuffer(64), Words(64, 1));
  }
  EXPECT_EQ(hsa_queue_load_read_index_relaxed(queue), 3U);
}

TEST_F(Hsa, BarrierBitWaitsForEarlierPacketsAndCopiesDoNot) {
  uint64_t second = loadKernel(releaser);
  submit({loadKernel(waiter)});
  submit({.kernel = second, .header = Packet::Kernel | Packet::BarrierBit});
  EXPECT_EQ(stillPending(), 2);
  releaseFromHost();
  EXPECT_EQ(finish(), 0);
}

TEST_F(Hsa, BarrierPacketsHoldUpLaterOnes) {
  uint64_t kernel = loadKernel("");
  Handle a = createSignal(1);
  Handle b = createSignal(1);
  submitBarrier(Packet::BarrierAnd, {a, 0, b});
  submit({kernel});
  hsa_signal_store_screlease(a, 0);
  EXPECT_EQ(stillPending(), 2);
  hsa_signal_store_screlease(b, 0);
  EXPECT_EQ(finish(), 0);

  for (Handle signal : {a, b})
    hsa_signal_store_screlease(signal, 1);
  submitBarrier(Packet::BarrierOr, {a, 0, b});
  EXPECT_EQ(stillPending(), 1);
  hsa_signal_store_screlease(b, 0);
  EXPECT_EQ(finish(), 0);
}

TEST_F(Hsa, RingIsReused) {
  uint64_t kernel = loadKernel(
      "v_mov_b32 v2, 1\n global_atomic_add v1, v2, s[6:7]\n s_endpgm");
  hsa_amd_memory_fill(data, 0, 1);
  for (unsigned round = 0; round < 4; ++round) {
    for (unsigned packet = 0; packet < 50; ++packet)
      submit({kernel, 1});
    ASSERT_EQ(finish(), 0);
  }
  EXPECT_EQ(readBuffer(1), Words{200});
  EXPECT_EQ(hsa_queue_cas_write_index_relaxed(queue, 7, 9), 200U);
  EXPECT_EQ(hsa_queue_load_write_index_scacquire(queue), 200U);
}

TEST_F(Hsa, DoorbellMustReachThePacket) {
  submitBarrier(Packet::BarrierAnd, {});
  ASSERT_EQ(finish(), 0);
  hsa_signal_store_screlease(pending, 1);
  queue->packets[1] = {Packet::BarrierAnd, 0, 0, 0, 0, 0, 0, pending};
  hsa_signal_store_screlease(queue->doorbell, 0);
  EXPECT_EQ(stillPending(), 1);
  hsa_signal_store_screlease(queue->doorbell, 1);
  EXPECT_EQ(finish(), 0);
}

TEST_F(Hsa, InvalidPacketsAreRefused) {
  std::string file = assemble("");
  auto refused = [&](int status, const char *reason,
                     const std::function<void(Packet &)> &spoil) {
    start();
    loadFile(file);
    hsa_executable_freeze(executable, "");
    Packet packet{kernelObject()};
    spoil(packet);
    expectRefusal(status, {reason}, packet);
  };
  refused(InvalidArgument,
          "takes 8 bytes of arguments, but their allocation holds 4",
          [&](Packet &packet) { packet.arguments = allocate(Arguments, 4); });
  refused(InvalidArgument, "not aligned", [&](Packet &packet) {
    packet.arguments = static_cast<char *>(allocate(Arguments, 64)) + 8;
  });
  refused(InvalidArgument, "not in memory that the agent can reach",
          [&](Packet &packet) { packet.arguments = &data; });
  refused(InvalidArgument, "workgroup is too large",
          [](Packet &packet) { packet.threads = 1025; });
  refused(InvalidIsa, "no room for 513 threads of 256 vector registers",
          [](Packet &packet) {
            constexpr unsigned registerCountOffset = 48;
            uint8_t blocksOfEight = 256 / 8 - 1;
            hsa_memory_copy(reinterpret_cast<char *>(packet.kernel) +
                                registerCountOffset,
                            &blocksOfEight, 1);
            packet.threads = 513;
          });
  refused(IncompatibleArguments, "dimension is zero",
          [](Packet &packet) { packet.groups = 0; });
  refused(OutOfResources, "at most 131056 bytes",
          [](Packet &packet) { packet.privateBytes = 128 << 10; });
  refused(InvalidCodeObject, "kernel object",
          [&](Packet &) { hsa_executable_destroy(executable); });
}

TEST_F(Hsa, SignalOperationsReturnTheOldValue) {
  Handle signal = createSignal(6);
  hsa_signal_xor_scacquire(signal, 3);
  EXPECT_EQ(hsa_signal_cas_screlease(signal, 6, 1), 5);
  EXPECT_EQ(hsa_signal_cas_screlease(signal, 5, 2), 5);
  EXPECT_EQ(hsa_signal_exchange_acq_rel(signal, -4), 2);
  EXPECT_EQ(hsa_signal_load_relaxed(signal), -4);
  EXPECT_EQ(hsa_signal_destroy(queue->doorbell), InvalidSignal);
}

TEST_F(Hsa, HandlersRunInTurnOnOneOtherThread) {
  struct Log {
    Handle remaining;
    std::vector<std::thread::id> threads;
  } log{createSignal(4), {}};
  // Each asks to be called again once.
  auto handler = [](int64_t, void *argument) {
    auto &[remaining, threads] = *static_cast<Log *>(argument);
    threads.push_back(std::this_thread::get_id());
    bool again = threads.size() <= 2;
    hsa_signal_subtract_relaxed(remaining, 1);
    return again;
  };
  Handle trigger = createSignal(1);
  for (unsigned count = 0; count < 2; ++count)
    EXPECT_EQ(hsa_amd_signal_async_handler(trigger, Equal, 0, handler, &log),
              0);
  hsa_signal_store_screlease(trigger, 0);
  hsa_signal_wait_scacquire(log.remaining, Equal, 0, UINT64_MAX, 0);
  EXPECT_EQ(log.threads, std::vector(4, log.threads.front()));
  EXPECT_NE(log.threads.front(), std::this_thread::get_id());
}

TEST_F(Hsa, MemoryOfOthersNeedsItsAccessAllowed) {
  constexpr unsigned secondGpuPool = 4;
  for (auto [pool, reason] :
       {std::pair(unsigned{FineGrained}, "has not been allowed"),
        std::pair(secondGpuPool, "another device")}) {
    start({{"GPUSIM_DEVICES", "gfx90a,gfx90a"}});
    void *block = nullptr;
    ASSERT_EQ(hsa_amd_memory_pool_allocate(pools[pool], 256, 0, &block), 0);
    Packet packet{.kernel = loadKernel(""),
                  .arguments = allocate(Arguments, 8)};
    std::memcpy(packet.arguments, &block, 8);
    hsa_amd_agents_allow_access(1, &gpu, nullptr, block);
    submit(packet);
    EXPECT_EQ(finish(), 0);

    hsa_amd_memory_pool_free(block);
    hsa_amd_memory_pool_allocate(pools[pool], 256, 0, &block);
    std::memcpy(packet.arguments, &block, 8);
    expectRefusal(MemoryFault, {reason}, packet);
    hsa_amd_memory_pool_free(block);
  }
}

TEST_F(Hsa, CopyEngineNeedsLockedMemoryAndWaitsForSignals) {
  uint32_t word = 7;
  Handle ready = createSignal(1);
  hsa_signal_store_screlease(pending, 1);
  auto copy = [&] {
    return hsa_amd_memory_async_copy(data, gpu, &word, host, 4, 1, &ready,
                                     pending);
  };
  EXPECT_EQ(copy(), InvalidArgument);
  void *mapped = nullptr;
  ASSERT_EQ(hsa_amd_memory_lock(&word, 4, nullptr, 0, &mapped), 0);
  ASSERT_EQ(copy(), 0);
  EXPECT_EQ(stillPending(), 1);
  hsa_signal_store_screlease(ready, 0);
  EXPECT_EQ(finish(), 0);
  EXPECT_EQ(readBuffer(1), Words{7});
  EXPECT_EQ(hsa_amd_memory_unlock(&word), 0);
}

TEST_F(Hsa, CopyCannotPinAConstant) {
  static const uint32_t constant = 7;
  EXPECT_NE(hsa_memory_copy(data, &constant, 4), 0);
  EXPECT_EQ(hsa_memory_copy(allocate(FineGrained, 4), &constant, 4), 0);
}

TEST_F(Hsa, FreeingDoesNotWaitForAKernel) {
  void *block = nullptr;
  hsa_amd_memory_pool_allocate(pools[CoarseGrained], 512, 0, &block);
  Packet packet{.kernel = loadKernel(waiter),
                .arguments = allocate(Arguments, 8)};
  std::memcpy(packet.arguments, &block, 8);
  submit(packet);
  EXPECT_EQ(stillPending(), 1);
  EXPECT_EQ(hsa_amd_memory_pool_free(block), 0);
  EXPECT_EQ(finish(), MemoryFault);
}

TEST_F(Hsa, DestroyingTheExecutableStopsItsKernel) {
  submit({loadKernel(waiter)});
  EXPECT_EQ(stillPending(), 1);
  EXPECT_EQ(hsa_executable_destroy(executable), 0);
  EXPECT_NE(finish(), 0);
}

TEST_F(Hsa, LastShutdownReleasesEverything) {
  submit({loadKernel(waiter)});
  EXPECT_EQ(hsa_init(), 0);
  EXPECT_EQ(hsa_shut_down(), 0);
  EXPECT_EQ(stillPending(), 1);
  EXPECT_EQ(hsa_shut_down(), 0);
  EXPECT_EQ(hsa_init(), 0);
  EXPECT_NE(hsa_queue_destroy(queue), 0);
  EXPECT_NE(hsa_executable_destroy(executable), 0);
  EXPECT_EQ(hsa_amd_memory_pool_free(data), InvalidAllocation);
}

TEST_F(Hsa, ForkedChildHasNoDevice) {
  pid_t child = fork();
  if (child == 0)
    _exit(hsa_queue_destroy(queue) != 0 && hsa_init() != 0 ? 7 : 1);
  int status = 0;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(WEXITSTATUS(status), 7);
}

TEST_F(Hsa, SmallDeviceReportsWhatItHas) {
  start({{"GPUSIM_DEVICES", "gfx906"},
         {"GPUSIM_MULTIPROCESSORS", "3"},
         {"GPUSIM_MEMORY", "1M"}});
  auto query = [&](int attribute) {
    uint64_t value = 0;
    EXPECT_EQ(hsa_agent_get_info(gpu, attribute, &value), 0);
    return value;
  };
  constexpr int computeUnits = 0xa002;
  constexpr int wavesPerUnit = 0xa00a;
  constexpr int availableMemory = 0xa015;
  EXPECT_EQ(query(computeUnits), 3U);
  char uuid[21] = "";
  EXPECT_EQ(hsa_agent_get_info(gpu, 0xa011, uuid), 0);
  EXPECT_TRUE(std::string(uuid).starts_with("GPU-") && std::strlen(uuid) == 20);
  EXPECT_EQ(query(wavesPerUnit), 40U);
  EXPECT_EQ(query(availableMemory), (1 << 20) - 4 * bufferWords);
  void *block = nullptr;
  EXPECT_EQ(
      hsa_amd_memory_pool_allocate(pools[CoarseGrained], 1 << 20, 0, &block),
      OutOfResources);

  // Each group counts those that are resident with it.
  hsa_amd_memory_fill(data, 0, 2);
  submit({loadKernel(R"(
    v_mov_b32 v3, 1
    global_atomic_add v2, v1, v3, s[6:7] glc
    s_waitcnt 0
    global_atomic_umax v1, v2, s[6:7] offset:4
    .rept 50
    s_sleep 1
    .endr
    global_atomic_sub v1, v3, s[6:7]
    s_endpgm)"),
          1, 1000});
  ASSERT_EQ(finish(), 0);
  EXPECT_EQ(readBuffer(2), (Words{0, 3 * 40 - 1}));
}

TEST_F(Hsa, SymbolsBelongToAnAgentAndHaveAddressesOnceFrozen) {
  std::string file = assemble("");
  ASSERT_EQ(loadFile(file), 0);
  Handle symbol = 0;
  EXPECT_EQ(hsa_executable_get_symbol_by_name(executable, "test.kd", nullptr,
                                              &symbol),
            InvalidSymbolName);
  EXPECT_EQ(kernelObject(), 0U);
  EXPECT_EQ(hsa_executable_freeze(executable, ""), 0);
  EXPECT_NE(kernelObject(), 0U);
  EXPECT_EQ(hsa_executable_freeze(executable, ""), FrozenExecutable);

  EXPECT_EQ(loadFile(file.substr(0, file.size() / 2)), InvalidCodeObject);
  start({{"GPUSIM_DEVICES", "gfx906"}});
  EXPECT_EQ(loadFile(file), IncompatibleArguments);
}

TEST_F(Hsa, SymbolsNeedAType) {
  std::string rest = ".data\n.globl typed, bare\n.type typed,@object\n"
                     "typed: bare: .quad ";
  ASSERT_EQ(loadFile(assemble("", rest + "typed")), 0);
  Handle symbol = 0;
  EXPECT_EQ(
      hsa_executable_get_symbol_by_name(executable, "typed", &gpu, &symbol), 0);
  EXPECT_EQ(
      hsa_executable_get_symbol_by_name(executable, "bare", &gpu, &symbol),
      InvalidSymbolName);
  EXPECT_EQ(loadFile(assemble("", rest + "bare")), InvalidCodeObject);
}

TEST_F(Hsa, UndefinedSymbolMattersOnlyIfItIsUsed) {
  EXPECT_EQ(loadFile(assemble("", ".data\n.weak missing\n.quad missing")),
            InvalidCodeObject);
  EXPECT_EQ(loadFile(assemble("", ".section .debug_info\n .quad missing")), 0);
  EXPECT_EQ(loadFile(assemble("", ".data\n .quad missing")), InvalidCodeObject);
}

class GcnCounters : public Gcn {
protected:
  /// Has the counters written, by ending the kernel in a trap.
  uint64_t after(const std::string &name, const std::string &body) {
    start({{"GPUSIM_STATS", scratchFile("stats")}});
    expectRefusal(HardwareException, {}, {loadKernel(body + "\n s_trap 2")});
    return readCounter(scratchFile("stats"), name);
  }
  /// How much more than an empty one a kernel adds to a counter.
  uint64_t cost(const std::string &name, const std::string &body) {
    uint64_t first = after(name, "");
    uint64_t second = after(name, "");
    return (after(name, body) - second) - (second - first);
  }
};

TEST_F(GcnCounters, InstructionsAndSectors) {
  EXPECT_EQ(cost("warp_instructions", "s_nop 0\n v_mov_b32 v2, 0"), 2U);
  auto sectors = [&](const char *body) { return cost("memory_sectors", body); };
  EXPECT_EQ(sectors("global_load_dword v2, v1, s[6:7] offset:4"), 9U);
  EXPECT_EQ(sectors("v_and_b32 v3, 4, v1\n v_lshlrev_b32 v3, 4, v3\n"
                    "global_load_dwordx2 v[4:5], v3, s[6:7] offset:28"),
            4U);
  EXPECT_EQ(
      sectors(
          "buffer_store_dwordx2 v[0:1], off, s[0:3], 0\n ds_write_b32 v1, v0"),
      16U);
  EXPECT_EQ(
      sectors(
          "v_and_b32 v3, 4, v1\n buffer_store_dword v0, v3, s[0:3], 0 offen"),
      16U);
}

TEST_F(GcnCounters, BothVendorsAddUp) {
  auto afterNvidiaLaunch = [&] {
    restart({{"GPUSIM_STATS", scratchFile("stats")}});
    expectFailure(CUDA_ERROR_LAUNCH_FAILED, {},
                  [&] { return run(kernel("trap;")); });
    return readCounter(scratchFile("stats"), "launches");
  };
  after("launches", "");
  uint64_t before = afterNvidiaLaunch();
  EXPECT_EQ(after("launches", ""), before + 1);
  EXPECT_EQ(afterNvidiaLaunch(), before + 2);
}

} // namespace
} // namespace gpusim::test
