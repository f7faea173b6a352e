// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The sequences that LLVM's AMDGPU guide gives for release and acquire must
// work in the weak-memory mode, and leaving out a part must show.
#include "GcnHarness.h"

namespace gpusim::test {
namespace {

const std::string wait = "s_waitcnt vmcnt(0)";
constexpr const char *waitForStores = "s_waitcnt_vscnt null, 0";
constexpr const char *invalidate = "buffer_wbinvl1_vol";
constexpr uint32_t message = 42;

class GcnWeakMemory : public Gcn {
protected:
  /// Stores the message in words 2 and 4, and then sets word 0.
  std::string send(const std::string &release) const {
    return "v_mov_b32 v3, 42"
           "\n global_store_dword v1, v3, s[6:7] offset:8 " +
           messagePolicy + "\n global_store_dword v1, v3, s[6:7] offset:16 " +
           messagePolicy + "\n" + release +
           "\n global_store_dword v1, v3, s[6:7] " + flagPolicy + "\n";
  }
  static std::string await(const std::string &label, unsigned word,
                           const std::string &policy) {
    return label + ": global_load_dword v3, v1, s[6:7] offset:" +
           std::to_string(4 * word) + " " + policy +
           "\n s_waitcnt 0\n v_cmp_eq_u32 vcc, 0, v3\n s_cbranch_vccnz " +
           label + "\n";
  }

  /// In how many of some launches does the reader miss the writer's message?
  /// `isReader` clears SCC in the writer.
  unsigned misses(const std::string &isReader, Packet packet,
                  const std::string &release, const std::string &acquire) {
    start({{"GPUSIM_WEAK_MEMORY", "1"}, {"GPUSIM_DEVICES", device}});
    // The reader looks at the message early too, which caches it.
    packet.kernel = loadKernel(
        isReader +
        "\n s_mov_b64 exec, 1\n v_mov_b32 v1, 0\n s_cbranch_scc1 reader\n" +
        await("ready", 6, pollPolicy) + send(release) + R"(
      s_sleep 1
      s_sleep 1
      s_endpgm
    reader:
      global_load_dword v2, v1, s[6:7] offset:8
      v_mov_b32 v3, 1
      global_atomic_add v1, v3, s[6:7] offset:24
      )" +
        await("flag", 0, pollPolicy) + acquire +
        "\n global_load_dword v2, v1, s[6:7] offset:8\n s_waitcnt 0");
    unsigned count = 0;
    for (unsigned launch = 0; launch < 60; ++launch) {
      hsa_amd_memory_fill(data, 0, 8);
      submit(packet);
      EXPECT_EQ(finish(), 0);
      count += readBuffer(1)[0] != message;
    }
    return count;
  }
  unsigned missesBetweenGroups(const std::string &release,
                               const std::string &acquire) {
    return misses("s_cmp_lg_u32 s8, 0", {0, 1, 2}, release, acquire);
  }
  unsigned missesBetweenWaves(const std::string &release,
                              const std::string &acquire) {
    return misses("v_readfirstlane_b32 s9, v0\n s_cmp_lg_u32 s9, 0", {0, 128},
                  release, acquire);
  }

  unsigned missesOfHost(const std::string &release) {
    start({{"GPUSIM_DEVICES", device}});
    // The kernel stops at a trap, so that no store completes while the host
    // looks.
    std::string file = assemble(send(release) + "s_sleep 1\n s_trap 2");
    unsigned count = 0;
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
      count += seen[0] != 0 && (seen[2] != message || seen[4] != message);
    }
    testing::internal::GetCapturedStderr();
    return count;
  }

  void useGfx942() {
    device = "gfx942";
    flagPolicy = "sc0 sc1";
    pollPolicy = "sc1";
  }

  const char *device = "gfx90a";
  std::string messagePolicy;
  std::string flagPolicy;
  std::string pollPolicy = "glc";
};

TEST_F(GcnWeakMemory, GroupsNeedAWaitAndAnInvalidation) {
  EXPECT_EQ(missesBetweenGroups(wait, invalidate), 0U);
  EXPECT_NE(missesBetweenGroups("", invalidate), 0U);
  EXPECT_NE(missesBetweenGroups(wait, ""), 0U);
}

TEST_F(GcnWeakMemory, HostNeedsAWaitAndOnGfx90aAWriteBack) {
  EXPECT_EQ(missesOfHost("buffer_wbl2\n" + wait), 0U);
  EXPECT_NE(missesOfHost(wait), 0U);
  EXPECT_NE(missesOfHost("buffer_wbl2"), 0U);
  device = "gfx906";
  EXPECT_EQ(missesOfHost(wait), 0U);
  EXPECT_NE(missesOfHost(""), 0U);
}

TEST_F(GcnWeakMemory, GroupsOfGfx942NeedAWriteBackToo) {
  useGfx942();
  std::string release = "buffer_wbl2 sc1\n" + wait;
  EXPECT_EQ(missesBetweenGroups(release, "buffer_inv sc1"), 0U);
  EXPECT_NE(missesBetweenGroups(wait, "buffer_inv sc1"), 0U);
  EXPECT_NE(missesBetweenGroups("buffer_wbl2 sc1", "buffer_inv sc1"), 0U);
  EXPECT_NE(missesBetweenGroups("buffer_wbl2 sc0\n" + wait, "buffer_inv sc1"),
            0U);
  EXPECT_NE(missesBetweenGroups(release, "buffer_inv sc0"), 0U);
  EXPECT_EQ(missesBetweenWaves("", ""), 0U);
}

TEST_F(GcnWeakMemory, StoresOfGfx942ReachTheirScope) {
  useGfx942();
  messagePolicy = "sc0 nt";
  EXPECT_NE(missesBetweenGroups(wait, "buffer_inv sc1"), 0U);
  messagePolicy = "sc1";
  EXPECT_EQ(missesBetweenGroups(wait, "buffer_inv sc1"), 0U);
  EXPECT_NE(missesOfHost(wait), 0U);
  messagePolicy = "sc0 sc1";
  EXPECT_EQ(missesOfHost(wait), 0U);
  EXPECT_NE(missesOfHost(""), 0U);
}

TEST_F(GcnWeakMemory, HostOfGfx942NeedsTheSystemsScope) {
  useGfx942();
  EXPECT_EQ(missesOfHost("buffer_wbl2 sc0 sc1\n" + wait), 0U);
  EXPECT_NE(missesOfHost("buffer_wbl2 sc1\n" + wait), 0U);
}

TEST_F(GcnWeakMemory, StoresOfGfx942OutlastTheirGroup) {
  // Group 0 stores and ends. Group 1 waits long for that, and then looks.
  for (auto [name, expected] : {std::pair("gfx90a", false), {"gfx942", true}}) {
    start({{"GPUSIM_WEAK_MEMORY", "1"}, {"GPUSIM_DEVICES", name}});
    uint64_t kernel = loadKernel(R"(
      s_cmp_eq_u32 s8, 0
      s_cbranch_scc0 reader
      v_mov_b32 v3, 42
      global_store_dword v1, v3, s[6:7] offset:8
      s_endpgm
    reader:
      .rept 40
      s_sleep 1
      .endr
      global_load_dword v2, v1, s[6:7] offset:8
      s_waitcnt 0)");
    bool isMissed = false;
    for (unsigned launch = 0; launch < 10; ++launch) {
      hsa_amd_memory_fill(data, 0, 8);
      submit({kernel, 1, 2});
      EXPECT_EQ(finish(), 0);
      Words seen = readBuffer(3);
      isMissed |= seen[0] != message;
      EXPECT_EQ(seen[2], message);
    }
    EXPECT_EQ(isMissed, expected) << name;
  }
}

TEST_F(GcnWeakMemory, Gfx1100CountsStoresApartAndHasTwoCaches) {
  device = "gfx1100";
  std::string both = "buffer_gl1_inv\n buffer_gl0_inv";
  EXPECT_EQ(missesBetweenGroups(waitForStores, both), 0U);
  EXPECT_NE(missesBetweenGroups(wait, both), 0U);
  EXPECT_NE(missesBetweenGroups(waitForStores, "buffer_gl0_inv"), 0U);
  EXPECT_NE(missesBetweenGroups(waitForStores, "buffer_gl1_inv"), 0U);
  EXPECT_EQ(missesOfHost(waitForStores), 0U);
  EXPECT_NE(missesOfHost(wait), 0U);
}

TEST_F(GcnWeakMemory, AGroupOfGfx1100MaySpanTwoComputeUnits) {
  device = "gfx1100";
  directives = ".amdhsa_workgroup_processor_mode 1";
  EXPECT_EQ(missesBetweenWaves(waitForStores, "buffer_gl0_inv"), 0U);
  EXPECT_NE(missesBetweenWaves("", "buffer_gl0_inv"), 0U);
  EXPECT_NE(missesBetweenWaves(waitForStores, ""), 0U);
  directives = ".amdhsa_workgroup_processor_mode 0";
  EXPECT_EQ(missesBetweenWaves("", ""), 0U);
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
                               await("ready", 6, "glc") + send(wait) + R"(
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
