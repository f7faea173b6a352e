// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The sequences that LLVM's AMDGPU guide gives for release and acquire must
// work in the weak-memory mode, and leaving out a part must show.
#include "GcnHarness.h"

namespace gpusim::test {
namespace {

constexpr const char *wait = "s_waitcnt vmcnt(0)";
constexpr const char *invalidate = "buffer_wbinvl1_vol";
constexpr uint32_t message = 42;

class GcnWeakMemory : public Gcn {
protected:
  /// Stores the message in words 2 and 4, and then sets word 0.
  static std::string send(const std::string &release) {
    return R"(
      v_mov_b32 v3, 42
      global_store_dword v1, v3, s[6:7] offset:8
      global_store_dword v1, v3, s[6:7] offset:16
      )" + release +
           R"(
      global_store_dword v1, v3, s[6:7]
      )";
  }
  static std::string await(const std::string &label, unsigned word,
                           const char *policy = "glc") {
    return label + ": global_load_dword v3, v1, s[6:7] offset:" +
           std::to_string(4 * word) + " " + policy +
           "\n s_waitcnt 0\n v_cmp_eq_u32 vcc, 0, v3\n s_cbranch_vccnz " +
           label + "\n";
  }

  /// In how many of some launches does group 1 miss the message of group 0?
  unsigned missesBetweenGroups(const std::string &release,
                               const std::string &acquire) {
    start({{"GPUSIM_WEAK_MEMORY", "1"}});
    // The reader looks at the message early too, which caches it.
    uint64_t kernel = loadKernel(
        "s_cmp_eq_u32 s8, 0\n s_cbranch_scc0 reader\n" + await("ready", 6) +
        send(release) + R"(
      s_sleep 1
      s_sleep 1
      s_endpgm
    reader:
      global_load_dword v2, v1, s[6:7] offset:8
      v_mov_b32 v3, 1
      global_atomic_add v1, v3, s[6:7] offset:24
      )" +
        await("flag", 0) + acquire +
        "\n global_load_dword v2, v1, s[6:7] offset:8\n s_waitcnt 0");
    unsigned misses = 0;
    for (unsigned launch = 0; launch < 60; ++launch) {
      hsa_amd_memory_fill(data, 0, 8);
      submit({kernel, 1, 2});
      EXPECT_EQ(finish(), 0);
      misses += readBuffer(1)[0] != message;
    }
    return misses;
  }

  unsigned missesOfHost(const char *device, const std::string &release) {
    start({{"GPUSIM_WEAK_MEMORY", "1"}, {"GPUSIM_DEVICES", device}},
          FineGrained);
    // The kernel stops at a trap, so that no store completes while the host
    // looks.
    std::string file = assemble(send(release) + "s_sleep 1\n s_trap 2");
    unsigned misses = 0;
    testing::internal::CaptureStderr();
    for (unsigned seed = 0; seed < 40; ++seed) {
      start({{"GPUSIM_WEAK_MEMORY", "1"},
             {"GPUSIM_DEVICES", device},
             {"GPUSIM_SEED", std::to_string(seed)}},
            FineGrained);
      loadFile(file);
      hsa_executable_freeze(executable, "");
      hsa_amd_memory_fill(data, 0, 8);
      submit({kernelObject(), 1});
      EXPECT_EQ(finish(), HardwareException);
      Words seen = readBuffer(5);
      misses += seen[0] != 0 && (seen[2] != message || seen[4] != message);
    }
    testing::internal::GetCapturedStderr();
    return misses;
  }
};

TEST_F(GcnWeakMemory, GroupsNeedAWaitAndAnInvalidation) {
  EXPECT_EQ(missesBetweenGroups(wait, invalidate), 0U);
  EXPECT_NE(missesBetweenGroups("", invalidate), 0U);
  EXPECT_NE(missesBetweenGroups(wait, ""), 0U);
}

TEST_F(GcnWeakMemory, HostNeedsAWaitAndOnGfx90aAWriteBack) {
  EXPECT_EQ(missesOfHost("gfx906", wait), 0U);
  EXPECT_NE(missesOfHost("gfx906", ""), 0U);
  EXPECT_EQ(missesOfHost("gfx90a", std::string("buffer_wbl2\n") + wait), 0U);
  EXPECT_NE(missesOfHost("gfx90a", wait), 0U);
  EXPECT_NE(missesOfHost("gfx90a", "buffer_wbl2"), 0U);
}

TEST_F(GcnWeakMemory, WavesOfOneGroupNeedOnlyABarrier) {
  start({{"GPUSIM_WEAK_MEMORY", "1"}});
  check(R"(
    v_xor_b32 v3, 256, v1
    global_load_dword v2, v3, s[6:7] offset:1024
    global_store_dword v1, v0, s[6:7] offset:1024
    s_barrier
    global_load_dword v2, v3, s[6:7] offset:1024
    s_waitcnt 0)",
        256, [](uint32_t t) { return t ^ 64; });
}

TEST_F(GcnWeakMemory, PollThatDoesNotBypassTheCacheNeverEnds) {
  start({{"GPUSIM_WEAK_MEMORY", "1"}});
  hsa_amd_memory_fill(data, 0, 8);
  uint64_t kernel = loadKernel("s_cmp_eq_u32 s8, 0\n s_cbranch_scc0 reader\n" +
                               await("ready", 6) + send(wait) + R"(
      s_endpgm
    reader:
      global_load_dword v2, v1, s[6:7]
      v_mov_b32 v3, 1
      global_atomic_add v1, v3, s[6:7] offset:24
      )" + await("flag", 0, ""));
  expectRefusal(HardwareException, {"deadlock", "block (1,0,0)"},
                {kernel, 1, 2});
}

} // namespace
} // namespace gpusim::test
