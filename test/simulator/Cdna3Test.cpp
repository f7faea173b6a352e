// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What gfx942 has beyond gfx90a. GcnWeakMemoryTest.cpp has its memory model.
#include "GcnCases.h"

namespace gpusim::test {
namespace {

class Cdna3 : public GcnInstructions {
protected:
  void SetUp() override { startOn("gfx942"); }
};

TEST_F(Cdna3, Arithmetic) {
  checkCases({
      {"v_mov_b64 v[6:7], v[4:5]\n v_mov_b32 v2, v7", {0, 1, 2}, 2},
      {"v_mov_b64 v[6:7], -2\n v_mov_b32 v2, v7", {}, ~0U},
      {"v_mov_b64 v[6:7], 1.0\n v_mov_b32 v2, v7", {}, 0x3ff00000},
      // The shift and the sum both carry into the upper word.
      {"v_lshl_add_u64 v[6:7], v[4:5], v3, v[4:5]\n v_mov_b32 v2, v7",
       {2, 0xf0000000, 1},
       9},
      {"v_fmaak_f32 v2, v3, v4, 0x41200000", {bits(2), bits(3)}, bits(16)},
      {"v_fmamk_f32 v2, v3, 0x41200000, v4", {bits(2), bits(3)}, bits(23)},
  });
}

TEST_F(Cdna3, AtomicsReturnWithSc0) {
  // The halves hold 1 and 2, in the format that each operation takes.
  for (auto [operation, once, twice] :
       {std::tuple("add", 7U, 14U),
        {"pk_add_f16", 0x40003c00, 0x44004000},
        {"pk_add_bf16", 0x40003f80, 0x40804000}}) {
    hsa_amd_memory_fill(data, 0, 64);
    std::string name = std::string("\n global_atomic_") + operation;
    std::string body = "v_mov_b32 v3, " + std::to_string(once);
    for (const char *operands : {" v1, v3, s[6:7]", " v1, v3, s[6:7] sc1",
                                 " v2, v1, v3, s[6:7] sc0 sc1"})
      body += name + operands;
    check(body + "\n s_waitcnt 0", 64,
          [expected = twice](uint32_t) { return expected; });
  }
}

TEST_F(Cdna3, HardwareLocatesThePrivateSegment) {
  check(R"(
    s_mov_b32 s9, 4
    v_mov_b32 v3, 8
    scratch_store_dword v3, v0, s9
    scratch_load_dword v4, off, off offset:12
    s_mov_b64 s[10:11], src_private_base
    v_mov_b32 v6, 12
    v_mov_b32 v7, s11
    flat_load_dword v5, v[6:7]
    s_waitcnt 0
    v_add_u32 v2, v4, v5)",
        192, [](uint32_t t) { return 2 * t; });
  refuses(ApertureViolation, {"stack overflow", "16 bytes"},
          "scratch_store_dword off, v0, off offset:16");
}

TEST_F(Cdna3, PreloadedArgumentsSkipTheFirstBytesOfCode) {
  directives = ".amdhsa_user_sgpr_kernarg_preload_length 2";
  check(R"(
    s_trap 2
    .p2align 8
    s_mov_b64 s[6:7], s[2:3]
    v_lshlrev_b32 v1, 2, v0
    v_add_u32 v2, s4, v0)",
        64, [](uint32_t t) { return t; });
}

TEST_F(Cdna3, ResultsNeedMoreWaitStates) {
  for (const WaitRule &rule :
       {WaitRule{"v_readfirstlane_b32 s9, v0", 1, "v_mov_b32 v2, s9"},
        WaitRule{"v_mov_b32 v3, v0", 1, "v_readfirstlane_b32 s9, v3"},
        WaitRule{"v_cmpx_eq_u32 vcc, v0, v0", 4, "v_readlane_b32 s9, v0, 0"},
        WaitRule{"v_rcp_f32 v3, v0", 1, "v_mov_b32 v2, v3"},
        WaitRule{"v_mov_b32_sdwa v3, v0 dst_sel:WORD_1", 1, "v_mov_b32 v2, v3"},
        WaitRule{"global_store_dwordx3 v1, v[4:6], s[6:7]", 2,
                 "v_mov_b32 v6, 0"}}) {
    refuses(IllegalInstruction, {"too few wait states"},
            rule.after(rule.states - 1));
    for (auto [device, states] :
         {std::pair("gfx90a", 0U), {"gfx942", rule.states}}) {
      startOn(device);
      submit({loadKernel(rule.after(states))});
      EXPECT_EQ(finish(), 0) << rule.use;
    }
  }
  checkCases(
      {{"v_rcp_f32 v6, v3\n v_sqrt_f32 v2, v6", {bits(0.25F)}, bits(2)},
       {"v_add_co_u32 v6, vcc, v3, v3\n v_addc_co_u32 v2, vcc, 0, v4, vcc",
        {~0U, 4},
        5}});
}

} // namespace
} // namespace gpusim::test
