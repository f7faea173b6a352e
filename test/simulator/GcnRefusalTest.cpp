// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the GCN simulator refuses in a kernel.
#include "GcnHarness.h"

namespace gpusim::test {
namespace {

using GcnRefusals = Gcn;

TEST_F(GcnRefusals, LoadedRegisterBeforeItsWait) {
  std::string loads = "global_load_dword v3, v1, s[6:7]\n"
                      "global_load_dword v4, v1, s[6:7]\n s_waitcnt vmcnt(1)\n";
  check(loads + "v_mov_b32 v2, v3", 64, [](uint32_t) { return poisonWord; });
  refuses(IllegalInstruction,
          {"used before its s_waitcnt", "'v_mov_b32_e32 v2, v4'"},
          loads + "v_mov_b32 v2, v4");
  refuses(IllegalInstruction, {"overwritten before its s_waitcnt"},
          loads + "v_mov_b32 v4, 0");
  // Scalar loads return in any order.
  refuses(IllegalInstruction, {"before its s_waitcnt"},
          "s_load_dword s8, s[6:7], 0\n s_load_dword s9, s[6:7], 0\n"
          "s_waitcnt lgkmcnt(1)\n v_mov_b32 v2, s8");
}

TEST_F(GcnRefusals, ResultUsedWithoutItsWaitStates) {
  for (const WaitRule &rule :
       {WaitRule{"v_readfirstlane_b32 s9, v0", 5,
                 "buffer_store_dword v0, off, s[0:3], s9"},
        WaitRule{"v_readfirstlane_b32 s9, v0", 4, "v_readlane_b32 s10, v0, s9"},
        WaitRule{"v_mov_b32 v3, v0", 2, "v_mov_b32_dpp v2, v3 row_shr:1"},
        WaitRule{"v_cmp_eq_u32 vcc, 0, v0", 5, "v_mov_b32 v2, src_vccz"},
        WaitRule{"s_mov_b32 m0, 1", 1, "s_movrels_b32 s9, s6"},
        WaitRule{"s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3", 2,
                 "s_getreg_b32 s9, hwreg(HW_REG_MODE)"}}) {
    refuses(IllegalInstruction, {"too few wait states"},
            rule.after(rule.states - 1));
    start();
    submit({loadKernel(rule.after(rule.states))});
    EXPECT_EQ(finish(), 0) << rule.use;
  }
}

TEST_F(GcnRefusals, RegistersThatTheKernelDoesNotDeclare) {
  for (const char *body :
       {"v_mov_b32 v56, 0", "v_accvgpr_write_b32 a8, 0", "s_mov_b32 s32, 0"})
    refuses(IllegalInstruction,
            {"only 56 vector, 8 accumulator and 32 scalar registers"}, body);
}

TEST_F(GcnRefusals, AccessesOutOfBounds) {
  refuses(MemoryFault,
          {"outside an allocation", "kernel test", "thread (63,0,0)"},
          "global_store_dword v1, v0, s[6:7] offset:3844");
  refuses(MemoryFault, {"outside an allocation", "thread (62,0,0)"},
          "v_xor_b32 v3, 4, v1\n global_load_dword v2, v3, s[6:7] offset:3844");
  refuses(ApertureViolation, {"beyond the block's shared memory"},
          "ds_write_b32 v1, v0 offset:4");
  refuses(ApertureViolation, {"stack overflow", "16 bytes"},
          "buffer_store_dword v0, off, s[0:3], 0 offset:16");
  refuses(ApertureViolation, {"stack overflow", "thread (4,0,0)"},
          "buffer_store_dword v0, v1, s[0:3], 0 offen");
  refuses(MemoryFault, {"read-only"}, "s_getpc_b64 s[6:7]");
  refuses(MemoryFault, {"which is not code"}, "s_setpc_b64 s[6:7]");
}

TEST_F(GcnRefusals, PointersIntoTheSegmentsOfOthers) {
  for (auto [aperture, reason] :
       {std::pair("private", "another wave's private memory"),
        std::pair("shared", "another block's shared memory")}) {
    start();
    hsa_amd_memory_fill(data, 0, 1);
    // The second group to arrive uses the pointer of the first.
    uint64_t kernel =
        loadKernel(std::string("s_mov_b64 s[10:11], src_") + aperture + R"(_base
      v_mov_b32 v4, 0
      v_mov_b32 v3, s11
      global_atomic_swap v5, v4, v3, s[6:7] glc
      s_waitcnt 0
      v_cmpx_ne_u32 vcc, 0, v5
      flat_store_dword v[4:5], v0
      s_endpgm)");
    expectRefusal(ApertureViolation, {reason}, {kernel, 1, 2});
  }
}

TEST_F(GcnRefusals, AtomicsThatHardwareLacks) {
  std::string bitwise = "global_atomic_or v1, v0, s[6:7]";
  submit({loadKernel(bitwise)});
  EXPECT_EQ(finish(), 0);
  start({}, FineGrained);
  submit({loadKernel("global_atomic_add v1, v0, s[6:7]")});
  EXPECT_EQ(finish(), 0);
  refuses(ApertureViolation, {"host-mapped"}, bitwise, FineGrained);
  refuses(ApertureViolation, {"misaligned"}, bitwise + " offset:2");
  refuses(ApertureViolation, {"private memory"},
          "s_mov_b64 s[8:9], src_private_base\n v_mov_b32 v4, 0\n"
          "v_mov_b32 v5, s9\n flat_atomic_add v[4:5], v0");
}

TEST_F(GcnRefusals, UnknownInstructionsAndTraps) {
  refuses(IllegalInstruction, {"unknown instruction", "v_lerp_u8"},
          "v_lerp_u8 v2, v0, v0, v0");
  refuses(IllegalInstruction, {"rounding to nearest"},
          "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 1");
  refuses(HardwareException, {"trapped", "'s_trap 2'"}, "s_trap 2");
}

TEST_F(GcnRefusals, LaneThatWaitsForAnotherOfItsWave) {
  hsa_amd_memory_fill(data, 0, 1);
  uint64_t kernel = loadKernel(R"(
    v_mov_b32 v3, 0
    v_mov_b32 v4, 1
  acquire:
    global_atomic_swap v5, v3, v4, s[6:7] glc
    s_waitcnt 0
    v_cmpx_ne_u32 vcc, 0, v5
    s_cbranch_execnz acquire)");
  expectRefusal(HardwareException, {"deadlock", "global_atomic_swap"},
                {kernel, 2});
}

} // namespace
} // namespace gpusim::test
