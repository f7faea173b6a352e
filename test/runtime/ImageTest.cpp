// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the runtime reads from NVIDIA's images.
#include "runtime-stubs/host/cuda/image/CallGraph.h"
#include "runtime-stubs/host/cuda/image/Examine.h"

#include <gtest/gtest.h>

namespace warpstack::cuda {
namespace {

TEST(CallDepths, FollowTheDeepestPath) {
  auto depths = measureCalls({{1, {1, 2}}, {10, {3}}, {100, {3}}, {1000, {}}});
  EXPECT_EQ(depths[0].bytes, 1101U);
  EXPECT_FALSE(depths[0].reachesCycle);
}

TEST(CallDepths, CountACycleOnce) {
  auto depths =
      measureCalls({{1, {1}}, {10, {2}}, {100, {1, 3}}, {1000, {}}, {5, {4}}});
  EXPECT_EQ(depths[0].bytes, 1111U);
  EXPECT_TRUE(depths[0].reachesCycle);
  EXPECT_FALSE(depths[3].reachesCycle);
  EXPECT_TRUE(depths[4].reachesCycle);
}

TEST(CallDepths, DoNotAddUpAllTheTargetsOfOnePointer) {
  // Each region calls the barrier, which may run any region as a task.
  std::vector<CallNode> nodes = {{0, {}, /*isPointer=*/true}, {1, {0}}};
  while (nodes.size() < 100000) {
    nodes[0].callees.push_back(nodes.size());
    nodes.push_back({nodes.size() < 4 ? 500U : 100U, {1}});
  }
  EXPECT_EQ(measureCalls(nodes)[2].bytes, 500 + 1 + 500U);
}

TEST(PtxText, IsAssembledOnlyIfItHasACycle) {
  int assembled = 0;
  auto examine = [&](const std::string &body) {
    auto facts = examineImage(
        ".func (.param .b32 r) f(.param .b32 x) {" + body +
            "}\n.entry k(.param .u64 .ptr .align 64 p, .param .align 32 .b8 "
            "s[32]) { call.uni (r), f, (x); }",
        80, [&](std::string_view) -> Result<std::string> {
          ++assembled;
          return std::string();
        });
    return facts->of("k");
  };
  KernelFacts plain = examine("// call f;\n call %rd1, (x), prototype;");
  EXPECT_TRUE(plain.hasStaticStack);
  EXPECT_EQ(plain.argumentAlignments, (std::vector<uint32_t>{0, 32}));
  EXPECT_EQ(assembled, 0);

  EXPECT_FALSE(examine("call (r), f, (x);").hasStaticStack);
  EXPECT_FALSE(examine("mov.u64 %rd1, f; call %rd1, (x), p;").hasStaticStack);
  EXPECT_EQ(assembled, 2);
}

} // namespace
} // namespace warpstack::cuda
