// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What single instructions compute, above all at the edges of their range.
#include "Harness.h"

namespace gpusim::test {
namespace {

/// Code that leaves its result in one of `p`, `h0`, `r0` and `d0`.
struct Case {
  const char *code;
  uint64_t expected;
};
using Cases = std::vector<Case>;

const Cases integers = {
    {"add.s32 r0, 0x7fffffff, 1", 0x80000000},
    {"add.sat.s32 r0, 0x7fffffff, 1", 0x7fffffff},
    {"sub.sat.s32 r0, -2147483647, 5", 0x80000000},
    {"sub.u16 h0, 1, 2", 0xffff},
    {"mul.lo.u16 h0, 0xffff, 0xffff", 1},
    {"mul.hi.s32 r0, -2, 0x40000000", 0xffffffff},
    {"mul.hi.u64 d0, -1, -1", 0xfffffffffffffffe},
    {"mul.hi.s64 d0, -1, -1", 0},
    {"mul.wide.s16 r0, -2, 3", 0xfffffffa},
    {"mad.wide.u32 d0, -1, 2, 3", 0x200000001},
    {"mul24.lo.s32 r0, 0xffffff, 2", 0xfffffffe},
    {"mad24.hi.u32 r0, 0x800000, 0x800000, 1", 0x40000001},
    {"div.s32 r0, -7, 2", 0xfffffffd},
    {"div.s64 d0, 0x8000000000000000, -1", 0x8000000000000000},
    {"rem.s32 r0, -7, 2", 0xffffffff},
    {"rem.u16 h0, 0xffff, 10", 5},
    {"min.s16 h0, -1, 1", 0xffff},
    {"max.u32 r0, -1, 1", 0xffffffff},
    {"mov.b32 r1, 0x0001ffff; add.s16x2 r0, r1, r1", 0x0002fffe},
    {"mov.b32 r1, 0x0001ffff; mov.b32 r2, 0; max.s16x2 r0, r1, r2", 0x10000},
    {"abs.s32 r0, -5", 5},
    {"neg.s64 d0, 1", UINT64_MAX},
    {"sad.s32 r0, -3, 4, 10", 17},
    {"dp4a.u32.s32 r0, 0x01020304, 0xff010101, 1", 9},
    {"dp2a.hi.u32.u32 r0, 0x00020003, 0x04050000, 0", 23},
    {"mov.b32 r1, 7; vsub.u32.u32.u32.add r0, r1, r1, r1", 7},
    {"add.cc.u32 r1, -1, 1; addc.cc.u32 r1, -1, 0; addc.u32 r0, 4, 0", 5},
    {"sub.cc.u64 d1, 0, 1; subc.cc.u64 d1, 0, 0; subc.u64 d0, 4, 0", 3},
    {"mad.lo.cc.u32 r1, -1, 1, 1; madc.hi.u32 r0, -1, 2, 0", 2},
    {"mov.u32 r0, (1 << 4) + 2 * 3 - 010 + 0b11 + WARP_SZ", 49}};

const Cases bits = {
    {"shl.b32 r0, 1, 32", 0},
    {"shl.b64 d0, 1, 64", 0},
    {"shr.s32 r0, -8, 100", 0xffffffff},
    {"shr.u16 h0, 0x8000, 15", 1},
    {"add.u32 r1, -1, 3; shr.u32 r0, r1, 1", 1},
    {"shf.l.wrap.b32 r0, 0x80000000, 1, 33", 3},
    {"shf.r.clamp.b32 r0, 1, 2, 40", 2},
    {"cnot.b32 r0, 0", 1},
    {"lop3.b32 r0, 0xf0, 0xcc, 0xaa, 0x96", 0x96},
    {"popc.b64 r0, -1", 64},
    {"clz.b32 r0, 0", 32},
    {"brev.b32 r0, 6", 0x60000000},
    {"bfind.u32 r0, 0", 0xffffffff},
    {"bfind.s32 r0, -256", 7},
    {"bfind.shiftamt.u64 r0, 1", 63},
    {"bfe.u32 r0, 0xf0000000, 28, 8", 0xf},
    {"bfe.s32 r0, 0x80, 4, 4", 0xfffffff8},
    {"bfe.s64 d0, -1, 70, 2", UINT64_MAX},
    {"bfe.s32 r0, -1, 3, 0", 0},
    {"bfi.b32 r0, 0xff, 1, 28, 8", 0xf0000001},
    {"bmsk.wrap.b32 r0, 1, 2", 6},
    {"szext.wrap.s32 r0, 0x80, 8", 0xffffff80},
    {"fns.b32 r0, 0xaaaaaaaa, 3, -2", 1},
    {"prmt.b32 r0, 0x83020100, 0x07060504, 0xb740", 0xff070400},
    {"prmt.b32.b4e r0, 0x03020100, 0x07060504, 1", 0x06070001},
    {"mov.b64 d0, {0x11, 0x22}", 0x2200000011},
    {"mov.b64 d1, 0x4000300020001; mov.b64 {h1, h2, h0, _}, d1", 3},
    {".reg .v2 .b32 v; mov.v2.b32 v, {1, 2}; mov.v2.b32 v, {v.y, v.x};"
     "mov.b32 r0, v.y",
     1}};

const Cases floats = {
    {"add.f32 r0, 1.5, 0f3f800000", 0x40200000},
    {"add.rp.f32 r0, 1.0, 1e-20", 0x3f800001},
    {"sub.rz.f64 d0, 1.0, 1e-20", 0x3fefffffffffffff},
    {"div.rm.f32 r0, 1.0, 3.0", 0x3eaaaaaa},
    {"div.full.f32 r0, 0.0, 0.0", 0x7fffffff},
    {"add.sat.f32 r0, 0.75, 0.75", 0x3f800000},
    {"mul.f32 r0, 0f00800000, 0.5", 0x00400000},
    {"mul.ftz.f32 r0, 0f80800000, 0.5", 0x80000000},
    {"fma.rn.f32 r0, 0f3f800001, 0f3f800001, 0fbf800002", 0x28800000},
    {"min.f32 r0, 0f7fc00000, 2.0", 0x40000000},
    {"min.f32 r0, 0f00000000, 0f80000000", 0x80000000},
    {"max.NaN.f32 r0, 0f7fc00000, 2.0", 0x7fffffff},
    {"copysign.f64 d0, -1.0, 2.0", 0xc000000000000000},
    {"copysign.f32 r0, -1.0, 0f7fc00001", 0xffc00001},
    {"div.approx.f32 r0, 0f7f000000, 0fff000000", 0x80000000},
    {"div.full.f32 r0, 0f7f000000, 0fff000000", 0xbf800000},
    {"rcp.approx.ftz.f64 d0, 3.0", 0x3fd5555500000000},
    {"rsqrt.approx.ftz.f64 d0, -1.0", 0x7fffffff00000000},
    // The product is a tie, which the tiny addend breaks.
    {"mov.b16 h1, 0x3f88; mov.b16 h2, 0x0100; fma.rn.bf16 h0, h1, h1, h2",
     0x3f91},
    {"sqrt.rn.f64 d0, 4.0", 0x4000000000000000},
    {"rsqrt.approx.f32 r0, 4.0", 0x3f000000},
    {"ex2.approx.ftz.f32 r0, 3.0", 0x41000000},
    {"testp.subnormal.f32 p, 0f00000001", 1},
    {"testp.finite.f64 p, 0d7ff0000000000000", 0},
    {"mov.b16 h1, 0x3c00; add.f16 h0, h1, h1", 0x4000},
    {"mov.b32 r1, 0x4000c200; mul.f16x2 r0, r1, r1", 0x44004880},
    {"mov.b16 h1, 0x4000; fma.rn.bf16 h0, h1, h1, h1", 0x40c0}};

const Cases conversions = {
    {"mov.b32 r1, 0x180; cvt.s32.s8 r0, r1", 0xffffff80},
    {"mov.b32 r1, 0x180; cvt.u8.u32 r0, r1", 0x80},
    {"mov.b32 r1, 0x180; cvt.s8.u32 r0, r1", 0xffffff80},
    {"cvt.u64.s32 d0, -1", UINT64_MAX},
    {"cvt.s64.u32 d0, -1", 0xffffffff},
    {"cvt.sat.u16.s32 h0, -5", 0},
    {"cvt.sat.s32.u64 r0, -1", 0x7fffffff},
    {"cvt.rn.f32.u64 r0, -1", 0x5f800000},
    {"cvt.rz.f32.s32 r0, 0x7fffffff", 0x4effffff},
    {"cvt.rni.s32.f32 r0, 2.5", 2},
    {"cvt.rmi.s64.f64 d0, -0.5", UINT64_MAX},
    {"cvt.rzi.u32.f32 r0, -3.0", 0},
    {"cvt.rzi.s32.f64 r0, 1e30", 0x7fffffff},
    {"cvt.rzi.s32.f32 r0, 0f7fc00000", 0},
    {"cvt.rpi.f32.f32 r0, 1.25", 0x40000000},
    {"cvt.rz.f32.f64 r0, 1e300", 0x7f7fffff},
    {"cvt.rn.f16.f32 h0, 65520.0", 0x7c00},
    {"cvt.rz.f16.f32 h0, 1e10", 0x7bff},
    {"cvt.rn.f16.f64 h0, 6e-8", 1},
    {"mov.b16 h1, 0x8001; cvt.f32.f16 r0, h1", 0xb3800000},
    {"cvt.rn.bf16.f32 h0, 0f3f818000", 0x3f82},
    {"mov.b64 d1, 0x4040000000000001; cvt.rn.bf16.s64 h0, d1", 0x5e81},
    {"mov.b32 r1, -2049; cvt.rm.f16.s32 h0, r1", 0xe801},
    {"cvt.rn.relu.f16x2.f32 r0, 1.0, -1.0", 0x3c000000},
    {"cvt.rna.tf32.f32 r0, 0f3f801000", 0x3f802000}};

const Cases comparisons = {
    {"setp.lt.s32 p, -1, 0", 1},
    {"setp.lo.u32 p, -1, 0", 0},
    {"setp.ge.u16 p, 5, 5", 1},
    {"setp.gt.s64 p, 5, 5", 0},
    {"setp.ne.f32 p, 0f7fc00000, 1.0", 0},
    {"setp.neu.f32 p, 0f7fc00000, 1.0", 1},
    {"setp.num.f64 p, 1.0, 2.0", 1},
    {"setp.eq.u32 q|p, 1, 2", 1},
    {"mov.pred q, 1; @q setp.eq.u32 q|p, 1, 2", 1},
    {"mov.pred q, 0; setp.eq.and.u32 p, 1, 1, !q", 1},
    {"mov.b32 r1, 0x3c000000; mov.b32 r2, 0; setp.gt.f16x2 q|p, r1, r2", 1},
    {"set.eq.u32.u64 r0, 1, 1", 0xffffffff},
    {"set.lt.f32.s32 r0, 1, 2", 0x3f800000},
    {"mov.pred q, 1; not.pred q, q; selp.b32 r0, 1, 2, q", 2},
    {"slct.b32.f32 r0, 1, 2, 0f80000000", 1}};

const Cases accesses = {
    {"st.u32 [out], 0x80; ld.s8 d0, [out]", 0xffffffffffffff80},
    {"st.v4.u32 [out], {1, 2, 3, 4}; ld.global.v2.u64 {_, d0}, [out]",
     0x400000003},
    {"st.u64 [out], 5; mov.b64 d0, out; ld.v2.u64 {d0, d1}, [d0]", 5},
    {".shared .b32 s[2]; mov.u32 r1, s; st.shared.b32 [r1+4], 9;"
     "cvta.shared.u64 d1, s; ld.u32 r0, [d1+4]",
     9},
    {".local .b32 l; cvta.local.u64 d1, l; isspacep.local p, d1", 1},
    {"isspacep.shared p, out", 0},
    {"mov.b64 d1, argument; ld.param.u64 d1, [d1]; setp.eq.u64 p, d1, out", 1},
    {"st.u32 [out], 3; atom.inc.u32 r1, [out], 3; ld.u32 r0, [out]", 0},
    {"st.u32 [out], 0; red.dec.u32 [out], 7; ld.u32 r0, [out]", 7},
    {"st.u32 [out], 1; atom.min.s32 r1, [out], -1; ld.u32 r0, [out]",
     0xffffffff},
    {"st.u64 [out], 1; atom.acq_rel.gpu.cas.b64 d1, [out], 2, 3;"
     "atom.exch.b64 d0, [out], 0",
     1},
    {"st.f64 [out], 1.0; red.global.add.f64 [out], 1.0; ld.f64 d0, [out]",
     0x4000000000000000},
    {"st.u32 [out], 1; red.add.f32 [out], 0f00000001; ld.u32 r0, [out]", 0},
    {".shared .b32 s; cvta.shared.u64 d1, s; st.u32 [d1], 1;"
     "red.add.f32 [d1], 0f00000001; ld.u32 r0, [d1]",
     2},
    {"mov.b16 h1, 0x3c00; st.b16 [out], h1; red.add.noftz.f16 [out], h1;"
     "ld.b16 h0, [out]",
     0x4000}};

std::string inScope(const Case &test) {
  return std::string("mov.pred p, 0; mov.b16 h0, 0; mov.b32 r0, 0;"
                     "mov.b64 d0, 0; {") +
         test.code + R"(; }
    selp.b64 d1, 1, 0, p; cvt.u64.u16 d2, h0; cvt.u64.u32 d3, r0;
    or.b64 d0, d0, d1; or.b64 d0, d0, d2; or.b64 d0, d0, d3;
    st.u64 [out], d0;
)";
}

class Instructions : public Simulator {
protected:
  void check(const Cases &cases, unsigned threads = 32) {
    for (const Case &test : cases) {
      SCOPED_TRACE(test.code);
      Words words = results(kernel(inScope(test)), 2, {1, threads});
      EXPECT_EQ(uint64_t{words[1]} << 32 | words[0], test.expected);
      restart();
    }
  }
};

TEST_F(Instructions, Integers) { check(integers); }
TEST_F(Instructions, Bits) { check(bits); }
TEST_F(Instructions, Floats) { check(floats); }
TEST_F(Instructions, Conversions) { check(conversions); }
TEST_F(Instructions, Comparisons) { check(comparisons); }
TEST_F(Instructions, Accesses) { check(accesses, 1); }

TEST_F(WithToolkit, EveryInstructionCaseIsValidPtx) {
  std::string body;
  for (const Cases *cases :
       {&integers, &bits, &floats, &conversions, &comparisons, &accesses})
    for (const Case &test : *cases)
      body += inScope(test);
  std::string ptx = kernel(body);
  ptx.replace(0, ptx.find(".address_size"), ".version 8.0\n.target sm_90\n");
  EXPECT_FALSE(assemble(ptx, "-O0").empty());
}

} // namespace
} // namespace gpusim::test
