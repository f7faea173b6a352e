// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/nvptx/ptx/Ptx.h"

#include <gmock/gmock.h>

using namespace warpstack::gcc;
using namespace warpstack::gcc::nvptx;
using testing::ElementsAre;

namespace {

constexpr char Sample[] = R"(	.reg.v2.u32 %r1;
$L2:
	@!%r3	mov.v2.u32	%r1, { 0, 1 }; // a comment; with {
	{
		.param.u32 %value_in;
		call (%value_in), f, (%a, %b);
	}
	// #APP
	{
	call g;
	// #NO_APP
	.loc 1 2 3
)";

TEST(Ptx, PrintsWhatItRead) { EXPECT_EQ(print(parse(Sample)), Sample); }

TEST(Ptx, TellsStatementsApart) {
  Statements all = parse(Sample);
  ASSERT_EQ(all.size(), 6U);
  EXPECT_EQ(all[0].opcode, ".reg.v2.u32");
  EXPECT_THAT(all[1].operands, ElementsAre("$L2"));
  EXPECT_EQ(all[2].guard, "@!%r3");
  EXPECT_TRUE(all[2].is("mov") && !all[2].is("mo"));
  EXPECT_THAT(all[2].operands, ElementsAre("%r1", "{ 0, 1 }"));
  EXPECT_EQ(all[3].call()->callee(), "f");
  EXPECT_EQ(all[4].kind, Statement::Opaque);
  EXPECT_EQ(all[5].kind, Statement::Inert);
}

TEST(Ptx, FillsOnlyTheFieldsItHas) {
  EXPECT_EQ(fill("\n<a> %r<3> <b> <", {{"a", "<b>"}, {"b", 7}}),
            "<b> %r<3> 7 <");
}

} // namespace
