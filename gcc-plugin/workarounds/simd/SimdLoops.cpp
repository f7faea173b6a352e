// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/workarounds/simd/SimdLoops.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {
namespace {

SimdLoop findLoop(gimple *enter) {
  SimdLoop loop = {enter, {}};
  internal_fn entrance = gimple_call_internal_fn(enter);
  std::set<basic_block> seen = {gimple_bb(enter)};
  std::vector<std::pair<basic_block, int>> work = {{gimple_bb(enter), 0}};
  while (!work.empty()) {
    auto [block, depth] = work.back();
    work.pop_back();
    bool ended = false;
    for (gimple *statement : statementsOf(block)) {
      if (ended || (depth == 0 && statement != enter))
        continue;
      loop.statements.insert(statement);
      depth += gimple_call_internal_p(statement, entrance);
      depth -= gimple_call_internal_p(statement, IFN_GOMP_SIMT_EXIT);
      ended = depth == 0;
    }
    edge way = nullptr;
    edge_iterator position;
    FOR_EACH_EDGE(way, position, block->succs) {
      if (!ended && way->dest->index != EXIT_BLOCK &&
          seen.insert(way->dest).second)
        work.emplace_back(way->dest, depth);
    }
  }
  return loop;
}

} // namespace

std::vector<SimdLoop> findSimdLoops(function *body, LaneRecord stage) {
  internal_fn entrance = stage == LaneRecord::Listed
                             ? IFN_GOMP_SIMT_ENTER
                             : IFN_GOMP_SIMT_ENTER_ALLOC;
  std::vector<SimdLoop> loops;
  for (gimple *statement : statementsOf(body))
    if (gimple_call_internal_p(statement, entrance))
      loops.push_back(findLoop(statement));
  return loops;
}

} // namespace warpstack::gcc
