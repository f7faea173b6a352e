// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What GCN instructions compute, with values from the vendor's manual.
#include "GcnCases.h"

#include <algorithm>
#include <bit>
#include <numbers>
#include <span>

namespace gpusim::test {
namespace {

TEST_F(GcnInstructions, Integers) {
  checkCases({
      {"v_add_co_u32 v6, vcc, v3, v4\n v_addc_co_u32 v2, vcc, v5, v5, vcc",
       {~0U, 1, 4},
       9},
      {"v_sub_co_u32 v6, vcc, v3, v4\n v_subb_co_u32 v6, vcc, v5, v5, vcc\n "
       "v_cndmask_b32 v2, 0, v5, vcc",
       {0, 1, 4},
       4},
      {"v_add_co_u32_e64 v2, vcc, v3, v4 clamp", {~5U, 9}, ~0U},
      {"v_subrev_u32_e64 v2, v3, v4 clamp", {9, 5}, 0},
      {"v_add_i32 v2, v3, v4 clamp", {0x7ffffff0, 99}, 0x7fffffff},
      {"v_mad_u64_u32 v[6:7], vcc, v3, v3, v[4:5]\n v_addc_co_u32 v2, vcc, 0, "
       "v7, vcc",
       {~0U, 0, 7},
       6},
      {"v_mad_i64_i32 v[6:7], vcc, v3, v4, 0\n v_mov_b32 v2, v7",
       {~2U, 5},
       ~0U},
      {"v_cvt_pk_i16_i32 v2, v3, v4", {70000, ~70000U}, 0x80007fff},
      {"v_sad_u8 v2, v3, v4, v5", {0x01020304, 0x04030201, 100}, 108},
      {"v_dot4_i32_i8 v2, v3, v4, v5", {0xff020304, 0x05010101, 10}, 14},
      {"v_dot2_u32_u16 v2, v3, v4, v5 clamp", {~0U, ~0U, 0}, ~0U},
      {"v_dot8c_i32_i4 v2, v3, v4", {0xf1, 0x23}, before + 1},
      {"v_swap_b32 v2, v3", {7}, 7},
      {"v_accvgpr_write_b32 a7, v3\n v_accvgpr_read_b32 v2, a7", {7}, 7},
      {"v_mov_b32_sdwa v2, v3 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT "
       "src0_sel:BYTE_3",
       {0x80000000},
       0xffff8000},
  });
}

TEST_F(GcnInstructions, SixteenBitResultsClearOrKeepTheOtherHalf) {
  checkCases({
      {"v_add_u16 v2, v3, v4", {0x5ffff, 3}, 2},
      {"v_mad_legacy_u16 v2, v3, v4, v5", {2, 3, 4}, 10},
      {"v_mad_u16 v2, v3, v4, v5", {2, 3, 4}, 0x1111000a},
      {"v_mad_u16 v2, v3, v4, v5 op_sel:[1,0,0,1]",
       {0x50002, 3, 4},
       0x00132222},
      {"v_mad_i32_i16 v2, v3, v4, v5 op_sel:[0,1,0,0]",
       {0xffff, 0x30000, 1 << 20},
       (1 << 20) - 3},
      {"v_add_f16 v2, 1.0, v3", {0x4000}, 0x4200},
      {"v_fma_f16 v2, v3, v4, -v5", {0x4000, 0x4200, 0x3c00}, 0x11114500},
  });
}

TEST_F(GcnInstructions, HalfPrecision) {
  checkCases({
      // A tie goes to the even neighbour.
      {"v_add_f16 v2, v3, v4", {0x6800, 0x3c00}, 0x6800},
      {"v_mul_f16_e64 v2, |v3|, v4 clamp", {0xc000, 0x4000}, 0x3c00},
      {"v_ldexp_f16 v2, v3, v4", {0x3c00, 0xffe8}, 1},
      {"v_fract_f16 v2, v3", {0x8001}, 0x3bff},
      {"v_cvt_i16_f16 v2, v3", {0xfbff}, 0x8000},
      {"v_cvt_f32_f16_sdwa v2, -v3 src0_sel:WORD_1", {0x3e000000}, bits(-1.5F)},
      {"v_cvt_pkrtz_f16_f32 v2, v3, v4",
       {bits(1e9F), bits(2049.9F)},
       0x68007bff},
      {"v_pack_b32_f16 v2, -v3, 1.0", {0x4000}, 0x3c00c000},
      {"v_cmp_class_f16 vcc, v3, v4\n v_cndmask_b32 v2, 0, v5, vcc",
       {0x8001, 1 << 4, 7},
       7},
      {"v_cmp_lt_f16 vcc, 0.5, v3\n v_cndmask_b32 v2, 0, v5, vcc",
       {0x3c00, 0, 7},
       7},
      {"v_fma_mix_f32 v2, v3, v4, v5 op_sel:[1,0,0] op_sel_hi:[1,0,1]",
       {0x40000000, bits(3), 0x3c00},
       bits(7)},
      {"v_fma_mixhi_f16 v2, v3, v4, 0", {bits(2), bits(3)}, 0x46002222},
      {"v_dot2_f32_f16 v2, v3, v4, v5",
       {0x40003c00, 0x42004200, bits(1)},
       bits(10)},
  });
}

TEST_F(GcnInstructions, PackedHalvesAreChosenAndDoNotSeeEachOther) {
  checkCases({
      {"v_pk_add_u16 v2, v2, v3 op_sel:[1,0] op_sel_hi:[0,1]",
       {0x00020001},
       0x22241112},
      {"v_pk_sub_i16 v2, v3, v4 clamp", {0x80000005, 0x00010007}, 0x8000fffe},
      {"v_pk_lshlrev_b16 v2, 4, v3 op_sel_hi:[0,1]", {0x1234abcd}, 0x2340bcd0},
      {"v_pk_mul_f16 v2, v3, 2.0 op_sel_hi:[1,0] neg_hi:[1,0]",
       {0x42003c00},
       0xc6004000},
      {"v_pk_add_f32 v[4:5], v[4:5], v[4:5] op_sel:[1,1] op_sel_hi:[0,1]\n "
       "v_sub_f32 v2, v4, v5",
       {0, bits(1), bits(8)},
       bits(7)},
      {"v_pk_mov_b32 v[4:5], v[4:5], v[4:5] op_sel:[1,0]\n v_sub_u32 v2, v4, "
       "v5",
       {0, 1, 8},
       7},
  });
}

TEST_F(GcnInstructions, Reals) {
  checkCases({
      {"v_min_f32 v2, v3, v4", {0, bits(-0.0F)}, bits(-0.0F)},
      {"v_max_f32 v2, v3, v4", {bits(3), 0x7fc00000}, bits(3)},
      {"v_mul_legacy_f32 v2, v3, v4", {0, 0x7f800000}, 0},
      {"v_cvt_flr_i32_f32 v2, v3", {bits(-1.5F)}, ~1U},
      {"v_cvt_f64_f32 v[6:7], v3\n v_fma_f64 v[6:7], -v[6:7], 2.0, |v[6:7]|\n "
       "v_cvt_f32_f64 v2, v[6:7]",
       {bits(-3)},
       bits(9)},
      {"v_trig_preop_f64 v[6:7], 1.0, 0\n v_cvt_f32_f64 v2, v[6:7]",
       {},
       bits(2 * std::numbers::inv_pi_v<float>)},
  });
}

TEST_F(GcnInstructions, SomeHaveNoSubnormalNumbers) {
  checkCases({
      {"v_mul_f32 v2, v3, v4", {bits(0x1p-126F), bits(0.5F)}, bits(0x1p-127F)},
      {"v_rcp_f32 v2, v3", {bits(-0x1p127F)}, bits(-0.0F)},
      {"v_rsq_f32 v2, v3", {1}, 0x7f800000},
      {"v_sqrt_f32 v2, v3", {1}, 0},
      {"v_log_f32 v2, v3", {1}, 0xff800000},
      {"v_exp_f32 v2, v3", {bits(-127)}, 0},
      {"v_mad_f32 v2, v3, v4, v5", {1, bits(0x1p100F), 1}, 0},
      {"v_mad_f16 v2, v3, v4, v5", {1, 0x7000, 1}, 0x11110000},
      {"v_dot2_f32_f16 v2, v3, v4, v5", {1, 0x7000, 1}, 0},
      {"v_sqrt_f16 v2, v3", {1}, 0x0c00},
  });
}

TEST_F(GcnInstructions, AnglesAreInTurns) {
  checkCases({
      {"v_sin_f32 v2, v3", {0xff7fffff}, 0},
      {"v_sin_f32 v2, v3", {bits(-0.0F)}, bits(-0.0F)},
      {"v_sin_f32 v2, v3", {bits(1.75F)}, bits(-1)},
      {"v_cos_f32 v2, v3", {0xff7fffff}, bits(1)},
      {"v_cos_f32 v2, v3", {bits(0.25F)}, 0},
      {"v_cos_f32 v2, v3", {bits(-0.5F)}, bits(-1)},
      {"v_sin_f16 v2, v3", {0xfbff}, 0},
  });
}

TEST_F(GcnInstructions, Nans) {
  checkCases({
      {"v_min_f32 v2, v3, v4", {bits(3), 0x7f800001}, 0x7fc00001},
      {"v_max_f16 v2, v3, v4", {0xfc01, 0x3c00}, 0xfe01},
      {"v_log_f32 v2, v3", {bits(-1)}, 0xffc00000},
      {"v_log_f16 v2, v3", {0xbc00}, 0xfe00},
      {"v_cvt_f16_f32 v2, v3", {0x7fc00000}, 0x7e00},
      {"v_cvt_pkrtz_f16_f32 v2, v3, v4", {0xffc02000, 0}, 0xfe01},
      {"v_cvt_i32_f32 v2, v3", {0x7fc00000}, 0},
  });
}

TEST_F(GcnInstructions, OutputModifiersFollowTheMode) {
  auto inMode = [](const char *mode, const char *instruction) {
    return std::string("s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 10), ") +
           mode + "\n s_nop 1\n" + instruction;
  };
  const char *scaled = "v_add_f32_e64 v2, v3, v3 mul:2";
  const char *clamped = "v_add_f32_e64 v2, v3, v3 clamp";
  checkCases({
      {scaled, {bits(1)}, bits(2)},
      {clamped, {0x7fc00000}, 0},
      {inMode("0x1c0", scaled).c_str(), {bits(1)}, bits(4)},
      {inMode("0x1c0", scaled).c_str(), {bits(-0.0F)}, 0},
      {inMode("0x1f0", scaled).c_str(), {bits(1)}, bits(2)},
      {inMode("0x2c0", clamped).c_str(), {0x7fc00000}, 0x7fc00000},
  });
}

TEST_F(GcnInstructions, Scalars) {
  checkCases({
      {"s_absdiff_i32 s9, 2, 9\n v_mov_b32 v2, s9", {}, 7},
      {"s_pack_hh_b32_b16 s9, 0x10002, -1\n v_mov_b32 v2, s9", {}, 0xffff0001},
      {"s_mov_b64 vcc, 0\n s_mov_b32 s9, src_vccz\n v_mov_b32 v2, s9", {}, 1},
      {"s_mov_b32 s14, 7\n s_mov_b32 m0, 2\n s_nop 0\n s_movrels_b32 s9, s12\n "
       "v_mov_b32 v2, s9",
       {},
       7},
      {"s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 2\n s_nop 1\n "
       "s_getreg_b32 s9, hwreg(HW_REG_MODE, 5, 3)\n v_mov_b32 v2, s9",
       {},
       7},
      {"s_mov_b32 s9, 2\n s_set_gpr_idx_on s9, gpr_idx(SRC0)\n v_mov_b32 v2, "
       "v3\n s_set_gpr_idx_off",
       {1, 2, 3},
       3},
      {"s_mov_b32 s9, 1\n s_set_gpr_idx_on s9, gpr_idx(DST)\n v_mov_b32 v1, "
       "v3\n s_set_gpr_idx_off",
       {8},
       8},
      {"s_memtime s[12:13]\n s_sleep 10\n s_memtime s[14:15]\n s_waitcnt 0\n "
       "s_sub_u32 s9, s14, s12\n s_cmp_ge_u32 s9, 640\n s_cselect_b32 s9, 7, "
       "0\n v_mov_b32 v2, s9",
       {},
       7},
  });
}

TEST_F(GcnInstructions, MemoryOfEachKind) {
  checkCases({
      {"scratch_store_dword v4, v3, off offset:4\n s_mov_b32 s9, 8\n "
       "scratch_load_dword v2, off, s9\n s_waitcnt 0",
       {7, 4},
       7},
      // The word is split between two rows of the segment.
      {"buffer_store_dword v3, off, s[0:3], 0 offset:2\n buffer_load_ushort "
       "v2, off, s[0:3], 0 offset:4\n s_waitcnt 0",
       {0x12345678},
       0x1234},
      {"v_and_b32 v6, 12, v1\n buffer_store_dword v3, v6, s[0:3], 0 offen\n "
       "s_mov_b64 s[12:13], src_private_base\n v_mov_b32 v7, s13\n "
       "flat_load_dword v2, v[6:7]\n s_waitcnt 0",
       {9},
       9},
      {"v_xor_b32 v6, 20, v1\n ds_write_b8 v6, v3\n ds_read_i8_d16_hi v2, v6\n "
       "s_waitcnt 0",
       {0x80},
       0xff802222},
      {"ds_write2_b32 v5, v3, v4 offset0:1 offset1:3\n ds_read2_b32 v[4:5], v5 "
       "offset0:3 offset1:1\n s_waitcnt 0\n v_sub_u32 v2, v4, v5",
       {1, 8, 0},
       7},
      {"v_mul_u32_u24 v6, 48, v0\n global_store_dwordx2 v6, v[4:5], s[6:7]\n "
       "global_load_dword v2, v6, s[6:7] offset:4\n s_waitcnt 0",
       {0, 1, 8},
       8},
      {"ds_write_b32 v1, v3\n ds_max_f32 v1, v4\n ds_read_b32 v2, v1\n "
       "s_waitcnt 0",
       {bits(-3), bits(-2)},
       bits(-2)},
      {"s_mov_b32 s9, 7\n s_store_dword s9, s[6:7], 4000\n s_load_dword s12, "
       "s[6:7], 4000\n s_waitcnt 0\n v_mov_b32 v2, s12",
       {},
       7},
  });
}

TEST_F(GcnInstructions, Swizzles) {
  auto swizzle = [&](const std::string &pattern, auto expected) {
    check("ds_swizzle_b32 v2, v0 offset:swizzle(" + pattern + ")\n s_waitcnt 0",
          64, expected);
  };
  swizzle("QUAD_PERM,3,2,1,0", [](uint32_t t) { return t ^ 3; });
  swizzle("SWAP,8", [](uint32_t t) { return t ^ 8; });
  swizzle("BROADCAST,8,5", [](uint32_t t) { return t / 8 * 8 + 5; });
  swizzle("BITMASK_PERM,\"01pip\"",
          [](uint32_t t) { return ((t & 39) | 8) ^ 2; });
}

TEST_F(GcnInstructions, OperandModifiers) {
  check("v_cvt_f32_u32 v2, v0\n v_add_f32_e64 v2, -|v2|, 1.0\n"
        "v_cvt_i32_f32 v2, v2",
        64, [](uint32_t t) { return 1 - t; });
  check("v_mov_b32 v2, 0x1180ff22\n v_add_u32_sdwa v2, sext(v2), v0 "
        "dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_2 "
        "src1_sel:DWORD",
        64, [](uint32_t t) { return (t - 128) << 16 | 0xff22; });
  check("v_sub_u32_e64 v2, v0, 9 clamp", 64,
        [](uint32_t t) { return t < 9 ? 0 : t - 9; });
}

TEST_F(GcnInstructions, CarriesAndMasksAreForEachLane) {
  check("v_add_co_u32 v3, vcc, -5, v0\n v_mov_b32 v2, 7\n"
        "s_and_saveexec_b64 s[10:11], vcc\n v_addc_co_u32 v2, vcc, 0, v2, vcc\n"
        "s_mov_b64 exec, s[10:11]",
        100, [](uint32_t t) { return t < 5 ? 7 : 8; });
}

TEST_F(GcnInstructions, MovesBetweenLanes) {
  check("v_mov_b32 v2, 50\n s_nop 1\n v_subrev_u32_dpp v2, v0, v2 row_shr:3",
        64, [](uint32_t t) { return t % 16 < 3 ? 50 : 50 - (t - 3); });
  check("ds_bpermute_b32 v2, v1, v0 offset:8\n s_waitcnt lgkmcnt(0)", 64,
        [](uint32_t t) { return (t + 2) % 64; });
}

TEST_F(GcnInstructions, BarrierOrdersGroupMemory) {
  check(
      "v_mov_b32 v3, 0\n ds_write_b32 v3, v3\n s_barrier\n ds_add_u32 v3, v0\n"
      "s_barrier\n ds_read_b32 v2, v3\n s_waitcnt lgkmcnt(0)",
      200, [](uint32_t) { return 199 * 200 / 2; });
}

TEST_F(GcnInstructions, PrivateMemoryIsEachThreadsOwnAndStartsAsPoison) {
  std::string store = "buffer_store_dword v0, off, s[0:3], 0 offset:12\n";
  check(store + "buffer_load_dword v2, off, s[0:3], 0 offset:12\n s_waitcnt 0",
        128, [](uint32_t t) { return t; });
  check(store + "buffer_load_dword v2, off, s[0:3], 0 offset:8\n s_waitcnt 0",
        64, [](uint32_t) { return poisonWord; });
}

TEST_F(GcnInstructions, PrivateMemoryIsPoisonAgainForEachWave) {
  start({{"GPUSIM_MULTIPROCESSORS", "1"}});
  hsa_amd_memory_fill(data, 0, 64);
  submit({loadKernel(R"(
    v_and_b32 v3, 12, v1
    buffer_load_dword v2, v3, s[0:3], 0 offen
    buffer_store_dword v0, v3, s[0:3], 0 offen
    s_waitcnt 0
    v_xor_b32 v2, 0xa5a5a5a5, v2
    global_atomic_or v1, v2, s[6:7]
    s_endpgm)"),
          64, 100});
  ASSERT_EQ(finish(), 0);
  EXPECT_EQ(readBuffer(64), Words(64, 0));
}

} // namespace
} // namespace gpusim::test
