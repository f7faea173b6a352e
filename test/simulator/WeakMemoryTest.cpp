// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// In the weak-memory mode, a missing fence must show and a correct one must
// be enough.
#include "Harness.h"

namespace gpusim::test {
namespace {

class WeakMemory : public Simulator {
protected:
  void start(unsigned seed) {
    restart(
        {{"GPUSIM_WEAK_MEMORY", "1"}, {"GPUSIM_SEED", std::to_string(seed)}});
  }

  /// The grid's first thread writes data and then runs `signal`, which sets the
  /// flag at `out`. Says whether the thread that waits for it ever misses the
  /// data.
  bool isStale(const std::string &signal, const Shape &shape) {
    std::string passMessage = kernel(R"(
      or.b32 r0, t, b; setp.ne.u32 p, r0, 0; @p bra wait;
      st.u32 [out+64], 42;)" + signal +
                                     R"(
      exit;
    wait:
      ld.acquire.gpu.u32 r0, [out]; setp.eq.u32 p, r0, 0; @p bra wait;
      ld.u32 r0, [out+64]; setp.ne.u32 p, r0, 42; @p st.u32 [out+4], 1;)");
    bool stale = false;
    for (unsigned seed = 0; seed < 8; ++seed) {
      start(seed);
      Words words = results(passMessage, 17, shape);
      EXPECT_EQ(words[16], 42U) << "the end of a kernel completes its stores";
      stale |= words[1] != 0;
    }
    return stale;
  }

  /// What the host can read of data that a kernel writes before `fence` and a
  /// trap.
  uint32_t seenByHost(const std::string &fence) {
    start(0);
    volatile uint32_t *host = useHostBuffer();
    expectFailure(CUDA_ERROR_LAUNCH_FAILED, {}, [&] {
      return run(kernel("st.u32 [out], 42;" + fence + "trap;"));
    });
    return host[0];
  }
};

const std::string setFlag = "st.volatile.u32 [out], 1;";
constexpr Shape twoBlocks{2, 1};
constexpr Shape twoWarps{1, 33};

TEST_F(WeakMemory, MissingFenceShows) {
  EXPECT_TRUE(isStale(setFlag, twoBlocks));
  EXPECT_TRUE(isStale(setFlag, twoWarps));
  EXPECT_TRUE(isStale("atom.exch.b32 r0, [out], 1;", twoBlocks));
}

TEST_F(WeakMemory, BlockFenceReachesOnlyTheBlock) {
  EXPECT_FALSE(isStale("membar.cta;" + setFlag, twoWarps));
  EXPECT_TRUE(isStale("membar.cta;" + setFlag, twoBlocks));
}

TEST_F(WeakMemory, DeviceFenceOrReleaseReachesOtherBlocks) {
  EXPECT_FALSE(isStale("membar.gl;" + setFlag, twoBlocks));
  EXPECT_FALSE(isStale("fence.acq_rel.gpu; st.u32 [out], 1;", twoBlocks));
  EXPECT_FALSE(isStale("st.release.gpu.u32 [out], 1;", twoBlocks));
  EXPECT_FALSE(isStale("red.release.gpu.add.u32 [out], 1;", twoBlocks));
}

TEST_F(WeakMemory, OnlyASystemFenceReachesTheHost) {
  EXPECT_EQ(seenByHost("membar.gl;"), 0U);
  EXPECT_EQ(seenByHost("membar.sys;"), 42U);
}

TEST_F(WeakMemory, ThreadSeesItsOwnStoresOfAnyWidth) {
  start(0);
  EXPECT_EQ(results(kernel(R"(
    st.u32 [out], 0x11223344; membar.cta; st.u8 [out+1], 0xff;
    ld.u32 r0, [out]; st.u32 [out+4], r0;
    atom.add.u32 r0, [out], 1;)"),
                    2),
            (Words{0x1122ff45, 0x1122ff44}));
}

} // namespace
} // namespace gpusim::test
