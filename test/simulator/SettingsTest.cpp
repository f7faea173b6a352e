// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Environment variables and counters.
#include "Harness.h"

#include <unistd.h>

namespace gpusim::test {
namespace {

using Settings = Simulator;

TEST_F(Settings, BadValuesAreNamed) {
  for (const auto &setting :
       std::vector<Variables::value_type>{{"GPUSIM_DEVICES", "sm_80,volta"},
                                          {"GPUSIM_SEED", "-1"},
                                          {"GPUSIM_MULTIPROCESSORS", "0"},
                                          {"GPUSIM_MEMORY", "12Q"},
                                          {"GPUSIM_MEMORY", "99999999999999G"},
                                          {"GPUSIM_CHECK_ARGUMENTS", "no"},
                                          {"GPUSIM_WEAK_MEMORY", "2"}})
    expectFailure(CUDA_ERROR_INVALID_VALUE, {setting.first, setting.second},
                  [&] { return configure({setting}); });
}

TEST_F(Settings, UnknownOnesAreNamed) {
  expectFailure(CUDA_ERROR_INVALID_VALUE, {"GPUSIM_WEAK ", "no such setting"},
                [&] { return configure({{"GPUSIM_WEAK", "1"}}); });
  unsetenv("GPUSIM_WEAK");
}

TEST_F(Settings, DevicesOfOtherVendorsAreIgnored) {
  EXPECT_EQ(configure({{"GPUSIM_DEVICES", "gfx90a"}}), CUDA_ERROR_NO_DEVICE);
  EXPECT_OK(configure({{"GPUSIM_DEVICES", "sm_80,gfx906,sm_90"}}));
  constexpr int computeCapabilityMajor = 75;
  int value = 0;
  EXPECT_OK(cuDeviceGetCount(&value));
  EXPECT_EQ(value, 2);
  EXPECT_OK(cuDeviceGetAttribute(&value, computeCapabilityMajor, 1));
  EXPECT_EQ(value, 9);
}

class Counters : public Simulator {
protected:
  /// Has the counters written, by making a kernel fault.
  uint64_t current(const std::string &name) {
    expectFailure(CUDA_ERROR_LAUNCH_FAILED, {},
                  [&] { return run(kernel("trap;")); });
    return readCounter(scratchFile(std::to_string(getpid()) + ".json"), name);
  }

  /// How much more than an empty one a kernel adds to a counter, in one warp.
  uint64_t cost(const std::string &name, const std::string &body,
                const std::string &declarations = "") {
    auto after = [&](const std::string &code) {
      restart({{"GPUSIM_STATS", scratchFile("%p.json")}});
      EXPECT_OK(run(kernel(code, declarations), {1, 32}));
      return current(name);
    };
    uint64_t start = after("");
    uint64_t middle = after("");
    return (after(body) - middle) - (middle - start);
  }
};

TEST_F(Counters, WarpInstructions) {
  EXPECT_EQ(cost("warp_instructions", "mad.lo.u32 r0, t, t, t;"), 1U);
  // Each side of a divergent branch counts, and what follows counts once.
  EXPECT_EQ(cost("warp_instructions", R"(
    setp.eq.u32 p, t, 0; @p bra other;
    mov.u32 r0, 1; bra end;
  other: mov.u32 r0, 2;
  end: mov.u32 r1, r0;)"),
            6U);
}

TEST_F(Counters, ContendedLockCostsLittleMoreThanTheWorkUnderIt) {
  restart({{"GPUSIM_STATS", scratchFile("%p.json")}});
  uint64_t before = current("warp_instructions");
  restart({{"GPUSIM_STATS", scratchFile("%p.json")}});
  constexpr unsigned warps = 500;
  EXPECT_OK(run(kernel(R"(
  acquire:
    atom.exch.b32 r0, [out], 1; setp.ne.u32 p, r0, 0; @p bra acquire;
  work:
    add.u32 r0, r0, 1; setp.lt.u32 p, r0, 1000; @p bra work;
    atom.exch.b32 r0, [out], 0;)"),
                {warps, 1}));
  EXPECT_LT(current("warp_instructions") - before, warps * 3000 * 5 / 4);
}

TEST_F(Counters, LanesThatSpinInSeparateCallsDoNotStarveTheHolder) {
  // Each lane works in one trip of the loop, and so has a call of its own.
  // Zero means held, and the last lane holds the lock at first.
  uint64_t instructions = cost("warp_instructions", R"(
    mov.u32 r1, 0;
  stagger:
    setp.ne.u32 p, r1, t; @p bra next;
    setp.eq.u32 p, t, 31; @p bra held;
    { .param .b64 lock; st.param.b64 [lock], out; call acquire, (lock); }
  held:
    mov.u32 r0, 0;
  work:
    add.u32 r0, r0, 1; st.volatile.u32 [out+4], r0;
    setp.lt.u32 p, r0, 20; @p bra work;
    atom.exch.b32 r0, [out], 1;
  next:
    add.u32 r1, r1, 1; setp.lt.u32 p, r1, 32; @p bra stagger;)",
                               R"(.func acquire(.param .b64 lock) {
    .reg .b64 address; .reg .b32 word; .reg .pred isHeld;
    ld.param.b64 address, [lock];
  again:
    atom.exch.b32 word, [address], 0; setp.eq.u32 isHeld, word, 0;
    @isHeld bra again;
    ret;
  })");
  EXPECT_LT(instructions, 100000U);
}

TEST_F(Counters, MemorySectors) {
  auto sectors = [&](const char *body) { return cost("memory_sectors", body); };
  EXPECT_EQ(sectors("ld.u32 r0, [out];"), 1U);
  EXPECT_EQ(sectors("ld.u32 r0, [mine];"), 4U);
  EXPECT_EQ(sectors("mad.wide.u32 d0, t, 64, out; st.u8 [d0], 0;"), 32U);
  EXPECT_EQ(sectors("and.b32 r0, t, 1; mad.wide.u32 d0, r0, 64, out;"
                    "ld.u8 r0, [d0];"),
            2U);
  // Descending, and far enough apart to share a bucket of the set.
  EXPECT_EQ(cost("memory_sectors",
                 "not.b32 r0, t; and.b32 r0, r0, 3; mov.u64 d0, big;"
                 "mad.wide.u32 d0, r0, 131072, d0; ld.global.u8 r0, [d0];",
                 ".global .b8 big[400000];"),
            4U);
  EXPECT_EQ(sectors(".local .b64 l; st.local.u32 [l], 0;"), 4U);
  EXPECT_EQ(sectors(".local .b64 l; st.local.u64 [l], 0;"), 8U);
  EXPECT_EQ(sectors(".local .b32 l[32]; mov.u64 d0, l;"
                    "mad.wide.u32 d0, t, 4, d0; st.local.u32 [d0], 0;"),
            32U);
  EXPECT_EQ(sectors(".shared .b32 s; st.shared.u32 [s], 0;"), 0U);
}

TEST_F(Counters, DeviceMallocs) {
  EXPECT_EQ(cost("device_mallocs", "call (d0), malloc, (8);",
                 ".extern .func (.param .b64 p) malloc(.param .b64 n);"),
            32U);
}

TEST_F(Counters, AreWrittenAtExit) {
  // The child runs this test again from its start, so it counts from zero, and
  // learns the path from the environment.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  if (!std::getenv("COUNTERS_PATH"))
    setenv("COUNTERS_PATH", scratchFile("exit.json").c_str(), 1);
  std::string path = std::getenv("COUNTERS_PATH");
  auto work = [&] {
    restart({{"GPUSIM_STATS", path}});
    CUdeviceptr more = 0;
    cuMemAlloc_v2(&more, 1000);
    cuMemFree_v2(more);
    std::exit(run(kernel(".local .b8 l[48];")));
  };
  EXPECT_EXIT(work(), testing::ExitedWithCode(0), "");
  unsetenv("COUNTERS_PATH");

  EXPECT_EQ(readCounter(path, "launches"), 1U);
  EXPECT_EQ(readCounter(path, "modules_loaded"), 1U);
  EXPECT_EQ(readCounter(path, "device_allocations"), 3U);
  EXPECT_EQ(readCounter(path, "device_bytes_peak"), 4 * bufferWords + 1000);
  EXPECT_EQ(readCounter(path, "hardware_stack_peak"), 48U);
  EXPECT_EQ(readCounter(path, "driver_calls"), 17U);
}

} // namespace
} // namespace gpusim::test
