// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/frames/CallGraph.h"

#include <gmock/gmock.h>

using namespace warpstack::gcc;
using testing::ElementsAre;

namespace {

CallNode node(uint64_t bytes, const std::vector<size_t> &callees = {}) {
  CallNode made = {bytes, false, {}};
  for (size_t callee : callees)
    made.calls.push_back({.callee = callee});
  return made;
}

TEST(CallGraph, BoundFollowsTheDeepestPath) {
  auto needs =
      findStackNeeds({node(1, {1, 2}), node(10, {3}), node(50), node(100)});
  EXPECT_EQ(needs[0].knownBytes, 111U);
  EXPECT_FALSE(needs[0].unbounded);
}

TEST(CallGraph, LanesMultiplyAndSaturate) {
  CallGraph graph = {node(1), node(10)};
  graph[0].calls = {{.callee = 1, .extraBytes = 5, .copies = 32}};
  EXPECT_EQ(findStackNeeds(graph)[0].knownBytes, 326U);
  graph[1].frameBytes = uint64_t{1} << 62;
  EXPECT_EQ(findStackNeeds(graph)[0].knownBytes, UINT64_MAX);
}

TEST(CallGraph, OnlyTheCallersOfACycleAreRecursive) {
  auto needs = findStackNeeds(
      {node(1, {1}), node(10, {2}), node(100, {1, 3}), node(1000)});
  EXPECT_EQ(needs[0].knownBytes, 1111U);
  EXPECT_TRUE(needs[0].recursive && needs[0].unbounded);
  EXPECT_FALSE(needs[3].recursive || needs[3].unbounded);
}

TEST(CallGraph, ComponentsComeCalleesFirst) {
  // 3 joins the cycle through 2, which is finished but still open.
  CallGraph graph = {node(0, {1}), node(0, {2, 3}), node(0, {1, 4}),
                     node(0, {2}), node(0)};
  EXPECT_THAT(
      findComponents(graph, [](const CallEdge &) { return true; }),
      ElementsAre(ElementsAre(4), ElementsAre(1, 2, 3), ElementsAre(0)));
  graph[2].calls[0].direct = false;
  EXPECT_EQ(
      findComponents(graph, [](const CallEdge &call) { return call.direct; })
          .size(),
      graph.size());
}

} // namespace
