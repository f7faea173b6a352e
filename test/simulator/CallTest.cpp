// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Calls, the hardware stack, and the functions that the driver supplies.
#include "Harness.h"

namespace gpusim::test {
namespace {

using Calls = Simulator;

/// Sums 1 to n, with 8 bytes of local memory in each call.
const std::string triangle = R"(
.func (.param .b32 sum) triangle(.param .b32 n) {
  .local .b64 saved;
  .reg .pred p; .reg .b32 r, s;
  ld.param.b32 r, [n];
  st.local.b32 [saved], r;
  mov.b32 s, 0;
  setp.eq.u32 p, r, 0;
  sub.u32 r, r, 1;
  {
    .param .b32 x, y;
    st.param.b32 [x], r;
    @!p call (y), triangle, (x);
    @!p ld.param.b32 s, [y];
  }
  ld.local.b32 r, [saved];
  add.u32 r, r, s;
  st.param.b32 [sum], r;
  ret;
})";

const std::string systemCalls = R"(
.extern .func (.param .b64 p) malloc(.param .b64 n);
.extern .func free(.param .b64 p);
.extern .func (.param .b32 n) vprintf(.param .b64 f, .param .b64 a);
.extern .func __assertfail(.param .b64 m, .param .b64 f, .param .b32 l,
                           .param .b64 g, .param .b64 s);
)";

std::string stringVariable(const std::string &name, const std::string &text) {
  std::string bytes;
  for (char c : text)
    bytes += std::to_string(c) + ",";
  return ".global .b8 " + name + "[] = {" + bytes + "0};";
}

TEST_F(Calls, UnusedBytesOfALoadMayLieBeyondAParameter) {
  const std::string third = R"(
.func (.param .b32 result) third(.param .align 16 .b8 trio[12]) {
  .reg .b32 a, b, c, d;
  .pragma "used_bytes_mask 0xfff";
  ld.param.v4.b32 {a, b, c, d}, [trio];
  st.param.b32 [result], c;
  ret;
})";
  const std::string call = R"({
  .param .align 16 .b8 x[12];
  .param .b32 y;
  st.param.b32 [x + 8], t;
  call (y), third, (x);
  ld.param.b32 r0, [y];
  st.u32 [mine], r0;
})";
  EXPECT_EQ(results(kernel(call, third), 3, {1, 3})[2], 2U);
}

TEST_F(Calls, RecursionToADifferentDepthInEachLane) {
  EXPECT_OK(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 8192));
  Words sums =
      results(kernel("call (r0), triangle, (t); st.u32 [mine], r0;", triangle),
              40, {1, 40});
  for (uint32_t t = 0; t < sums.size(); ++t)
    EXPECT_EQ(sums[t], t * (t + 1) / 2);
}

TEST_F(Calls, RecursionOverflowsTheHardwareStack) {
  // A call of 24 bytes and seven of 136 fit in the default 1,024.
  EXPECT_OK(run(kernel("call (r0), triangle, (7);", triangle)));
  expectFault(CUDA_ERROR_HARDWARE_STACK_ERROR,
              {"needs 1112 bytes", "limit is 1024", "thread (8,0,0)",
               "'@!p call (y), triangle, (x)'"},
              kernel("call (r0), triangle, (t);", triangle), {1, 9});
}

TEST_F(Calls, RegistersThatAreLiveAcrossACallTakeStack) {
  auto keeping = [](int count) {
    std::string before;
    std::string after;
    for (int index = 0; index < count; ++index) {
      before += "mov.b64 v" + std::to_string(index) + ", 1;";
      after += "add.u64 sum, sum, v" + std::to_string(index) + ";";
    }
    return kernel("call wide;",
                  triangle +
                      ".func wide() { .reg .b32 r; .reg .b64 sum, v<200>;" +
                      before + "call (r), triangle, (0);" + after + "}");
  };
  EXPECT_OK(run(keeping(100)));
  expectFault(CUDA_ERROR_HARDWARE_STACK_ERROR, {"wide", "limit is 1024"},
              keeping(200));
}

TEST_F(Calls, StackWithoutRecursionIsSizedByTheDriver) {
  EXPECT_EQ(
      results(kernel(".local .b32 big[50000]; st.local.b32 [big+199996], 3;"
                     "ld.local.b32 r0, [big+199996]; st.u32 [out], r0;"),
              1),
      Words{3});
  expectFault(CUDA_ERROR_HARDWARE_STACK_ERROR, {"limit is 524288"},
              kernel(".local .b8 huge[600000];"));
}

TEST_F(Calls, StackGrowsDownByWhatEachCallIsCharged) {
  EXPECT_EQ(results(kernel(R"(
    .local .b64 probe;
    call (d0), outer;
    mov.u64 d1, probe; sub.u64 d0, d1, d0; st.u32 [out], d0;)",
                           R"(
    .func (.reg .b64 where) inner() { .local .b64 probe; mov.u64 where, probe; }
    .func (.reg .b64 where) outer() { call (where), inner; })"),
                    1),
            Words{8 + 16});
}

TEST_F(Calls, AllocaIsReleasedByStackRestore) {
  std::string loop = R"(
    mov.u32 r0, 0;
  again:
    stacksave.u64 d0;
    alloca.u64 d1, 600, 64;
    st.local.u32 [d1+596], r0;
    and.b64 d1, d1, 63; st.u32 [out], d1;
    @q stackrestore.u64 d0;
    add.u32 r0, r0, 1; setp.lt.u32 p, r0, 10; @p bra again;
    st.u32 [out+4], r0;)";
  EXPECT_EQ(results(kernel("mov.pred q, 1;" + loop), 2), (Words{0, 10}));
  expectFault(CUDA_ERROR_HARDWARE_STACK_ERROR, {"'alloca.u64 d1, 600, 64'"},
              kernel("mov.pred q, 0;" + loop));
  expectFault(CUDA_ERROR_HARDWARE_STACK_ERROR, {},
              kernel("alloca.u64 d0, -8, 8;"));
}

TEST_F(Calls, LocalMemoryEndsWithItsCall) {
  expectFault(CUDA_ERROR_ILLEGAL_ADDRESS, {"beyond the thread's local memory"},
              kernel("call (d0), leak; ld.u32 r0, [d0];",
                     ".func (.reg .b64 d) leak() {"
                     "  .local .b32 l; cvta.local.u64 d, l; }"));
}

TEST_F(Calls, StructuresPassByValue) {
  EXPECT_EQ(results(kernel(R"(
    .param .align 4 .b8 x[12];
    .param .align 4 .b8 y[12];
    st.param.v2.b16 [x], {1, 2}; st.param.b32 [x+4], 3; st.param.b32 [x+8], 4;
    call (y), rotate, (x);
    ld.param.b32 r0, [y]; ld.param.b32 r1, [y+4]; ld.param.b32 r2, [y+8];
    st.v4.b32 [out], {r0, r1, r2, 0};)",
                           R"(
    .func (.param .align 4 .b8 to[12]) rotate(.param .align 4 .b8 from[12]) {
      .reg .b64 address; .reg .b32 r<3>;
      mov.b64 address, from;
      ld.local.b32 r0, [address+4];
      ld.param.b32 r1, [from+8];
      ld.param.b32 r2, [from];
      st.param.b32 [to], r0; st.param.b32 [to+4], r1; st.param.b32 [to+8], r2;
    })"),
                    3),
            (Words{3, 4, 0x20001}));
}

TEST_F(Calls, NestedScopesHaveTheirOwnRegistersAndLabels) {
  std::string inlineAssembly = R"({
    .reg .b32 r0;
    mov.u32 r0, 5; bra skip; mov.u32 r0, 6;
    skip: add.u32 r1, r1, r0;
  })";
  EXPECT_EQ(results(kernel("mov.u32 r0, 1; mov.u32 r1, 0;" + inlineAssembly +
                           inlineAssembly + "st.v2.u32 [out], {r0, r1};"),
                    2),
            (Words{1, 10}));
}

TEST_F(Calls, HeapHoldsEightMebibytes) {
  EXPECT_EQ(results(kernel(R"(
    call (d0), malloc, (5000000);
    call (d1), malloc, (5000000);
    call free, (d0);
    call (d2), malloc, (5000000);
    ld.u32 r0, [d2+4999996];
    st.u32 [out], d1; st.u32 [out+4], r0;)",
                           systemCalls),
                    2),
            (Words{0, poisonWord}));
}

TEST_F(Calls, HeapIsChecked) {
  auto misuse = [](const char *code) {
    return kernel(std::string("call (d0), malloc, (20);") + code, systemCalls);
  };
  expectFault(CUDA_ERROR_ILLEGAL_ADDRESS, {"of the 20-byte"},
              misuse("st.u8 [d0+20], 0;"));
  expectFault(CUDA_ERROR_ILLEGAL_ADDRESS, {"not a live block"},
              misuse("call free, (d0); call free, (d0);"));
}

TEST_F(Calls, Printf) {
  testing::internal::CaptureStdout();
  Words count = results(
      kernel(R"(
    .local .align 8 .b8 values[40];
    cvta.local.u64 d0, values; cvta.global.u64 d1, format;
    cvta.global.u64 d2, word;
    st.u32 [d0], -7; st.f64 [d0+8], 2.5; st.u64 [d0+16], d2;
    st.u32 [d0+24], 4; st.u32 [d0+28], 255; st.u64 [d0+32], -1;
    call (r0), vprintf, (d1, d0);
    st.u32 [out], r0;)",
             systemCalls + stringVariable("word", "text") +
                 stringVariable("format", "%d %.2f %-4.3s|%0*x %llu%%\n")),
      1);
  EXPECT_EQ(testing::internal::GetCapturedStdout(),
            "-7 2.50 tex |00ff 18446744073709551615%\n");
  EXPECT_EQ(count, Words{6});
}

TEST_F(Calls, FailedAssertion) {
  expectFault(CUDA_ERROR_ASSERT, {"a.c:12: f: Assertion `x > 0` failed."},
              kernel("mov.u64 d0, text; mov.u64 d1, file; mov.u64 d2, function;"
                     "call __assertfail, (d0, d1, 12, d2, 1);",
                     systemCalls + stringVariable("text", "x > 0") +
                         stringVariable("file", "a.c") +
                         stringVariable("function", "f")));
}

} // namespace
} // namespace gpusim::test
