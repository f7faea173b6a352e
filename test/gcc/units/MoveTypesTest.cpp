// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/workarounds/MoveTypes.h"

#include <gtest/gtest.h>

using namespace warpstack::gcc::nvptx;

namespace {

std::string repaired(const std::string &code) {
  std::string registers = ".reg.f32 %f;\n.reg.f64 %d;\n.reg.u32 %i;\n"
                          ".reg.u64 %l;\n.reg.v2.u32 %v;\n";
  return repairMoveTypes(registers + code).substr(registers.size());
}

TEST(MoveTypes, AccessesSuitTheirRegisters) {
  EXPECT_EQ(repaired("ld.u32 %f, [%l];"), "ld.b32 %f, [%l];");
  EXPECT_EQ(repaired("@%p st.global.u32 [x], %d;"),
            "@%p st.global.b32 [x], %d;");
  EXPECT_EQ(repaired("st.f64 [%l], %l;"), "st.b64 [%l], %l;");
  EXPECT_EQ(repaired("ld.v2.u32 %d, [%l];"), "ld.b64 %d, [%l];");
  EXPECT_EQ(repaired("ld.u64 %v, [%l];"), "ld.v2.u32 %v, [%l];");
}

TEST(MoveTypes, ConversionsWithNoRoundingMoveBits) {
  EXPECT_EQ(repaired("cvt.u64.f64 %l, %d;"), "mov.b64 %l, %d;");
  EXPECT_EQ(repaired("@%p cvt.u32.f64 %i, %d;\n"),
            "\t{\n\t\t.reg.u64 %ws_bits;\n\t\tmov.b64 %ws_bits, %d;\n"
            "\t@%p\tcvt.u32.u64 %i, %ws_bits;\n\t}\n");
}

TEST(MoveTypes, LeavesWhatIsRight) {
  for (const char *code :
       {"ld.s8 %i, [%l];", "ld.f32 %f, [%l];", "st.v2.u32 [%l], %v;",
        "ld.u32 %v.x, [%l];", "cvt.f64.f32 %d, %f;", "cvt.rzi.s32.f32 %i, %f;",
        "// #APP\nld.u32 %f, [%l];\n// #NO_APP\n"})
    EXPECT_EQ(repaired(code), code);
}

} // namespace
