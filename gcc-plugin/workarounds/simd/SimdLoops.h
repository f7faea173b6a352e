// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The parts of a function's GIMPLE that each lane of a warp runs for itself.
#pragma once

#include <set>
#include <vector>

struct function;
struct gimple;

namespace warpstack::gcc {

struct SimdLoop {
  /// GOMP_SIMT_ENTER, which lists the lane's variables. Once `ompdevlow` has
  /// laid them out, GOMP_SIMT_ENTER_ALLOC, which gives their record.
  gimple *enter = nullptr;
  /// Up to the matching exit, with those of loops that were inlined into it.
  std::set<gimple *> statements;
};

enum class LaneRecord { Listed, LaidOut };

std::vector<SimdLoop> findSimdLoops(function *body, LaneRecord stage);

} // namespace warpstack::gcc
