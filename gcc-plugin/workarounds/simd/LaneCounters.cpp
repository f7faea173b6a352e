// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each lane of a simd loop stops up to 31 steps beyond the loop's end. Near the
// limit of the counter's type it wraps, and goes on. There this pass leaves all
// trips to lane 0:
//
//   far = max(start, end);
//   near = (limit - far) / 32 < step;
//   counter = near && lane != 0 ? far : start + (near ? 0 : lane) * step;
//   for (; counter < end; counter += (near ? 1 : 32) * step)
#include "gcc-plugin/workarounds/Passes.h"

#include "gcc-plugin/workarounds/simd/LaneTrips.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {
namespace {

constexpr unsigned LaneBits = 5;

class CounterGuard {
public:
  CounterGuard(const SimdLoop &loop, gphi *counter)
      : loop(loop), counter(counter), header(gimple_bb(counter)),
        type(TREE_TYPE(gimple_phi_result(counter))),
        distance(unsigned_type_for(type)) {}

  /// Returns false if the loop does not have the form that GCC gives it.
  bool run() {
    if (gimple_phi_num_args(counter) != 2 || !readTest())
      return false;
    bool backIsFirst = isInside(gimple_phi_arg_edge(counter, 0)->src);
    edge entry = gimple_phi_arg_edge(counter, backIsFirst);
    tree first = gimple_phi_arg_def(counter, backIsFirst);
    tree next = gimple_phi_arg_def(counter, !backIsFirst);
    tree start = recompute(first, build_zero_cst(unsigned_type_node));
    tree ownLane = lane;
    tree step = recompute(next, NULL_TREE);
    if (!start || !step || !end || !ownLane || strides.empty())
      return false;

    tree far = compute(countsUp ? MAX_EXPR : MIN_EXPR, type, start, end);
    tree near = isNear(countsUp ? TYPE_MAX_VALUE(type) : TYPE_MIN_VALUE(type),
                       far, step);
    if (integer_zerop(near))
      return true;
    tree zero = build_zero_cst(unsigned_type_node);
    tree idles = compute(BIT_AND_EXPR, boolean_type_node, near,
                         compute(NE_EXPR, boolean_type_node, ownLane, zero));
    tree own = recompute(first, choose(near, zero, ownLane));
    SET_USE(gimple_phi_arg_imm_use_ptr(counter, backIsFirst),
            choose(idles, far, own));
    replaceStrides(choose(near, build_one_cst(unsigned_type_node),
                          build_int_cst(unsigned_type_node, 1 << LaneBits)));
    gsi_insert_seq_on_edge(entry, code);
    return true;
  }

private:
  bool isInside(basic_block block) const {
    return dominated_by_p(CDI_DOMINATORS, block, header);
  }

  template <typename... Operands>
  tree compute(tree_code operation, tree result, Operands... operands) {
    return gimple_build(&code, operation, result, operands...);
  }
  tree choose(tree condition, tree yes, tree no) {
    return compute(COND_EXPR, TREE_TYPE(yes), condition, yes, no);
  }
  tree convert(tree to, tree value) { return gimple_convert(&code, to, value); }

  /// Finds the direction, and the first value that is not a trip's.
  bool readTest() {
    gcond *test = testEnding(header);
    if (!test)
      return false;
    tree left = gimple_cond_lhs(test), right = gimple_cond_rhs(test);
    tree_code relation = gimple_cond_code(test);
    if (right == gimple_phi_result(counter)) {
      std::swap(left, right);
      relation = swap_tree_comparison(relation);
    }
    if (left != gimple_phi_result(counter) || relation == EQ_EXPR ||
        relation == NE_EXPR)
      return false;
    edge holds = nullptr, fails = nullptr;
    extract_true_false_edges_from_block(header, &holds, &fails);
    basic_block latch = gimple_phi_arg_edge(counter, 0)->src;
    if (!isInside(latch))
      latch = gimple_phi_arg_edge(counter, 1)->src;
    if (!dominated_by_p(CDI_DOMINATORS, latch, holds->dest))
      relation = invert_tree_comparison(relation, /*honor_nans=*/false);

    countsUp = relation == LT_EXPR || relation == LE_EXPR;
    end = recompute(right, NULL_TREE);
    if (end && (relation == LE_EXPR || relation == GE_EXPR))
      end = compute(countsUp ? PLUS_EXPR : MINUS_EXPR, type, convert(type, end),
                    build_one_cst(type));
    return true;
  }

  /// Computes a value before the loop, for the given lane of a warp of one, and
  /// with a counter of zero. Gives null if it cannot.
  tree recompute(tree value, tree laneNumber) {
    if (value == gimple_phi_result(counter))
      return build_zero_cst(type);
    if (TREE_CODE(value) != SSA_NAME || SSA_NAME_IS_DEFAULT_DEF(value))
      return value;
    gimple *source = SSA_NAME_DEF_STMT(value);
    if (gimple_call_internal_p(source, IFN_GOMP_SIMT_LANE)) {
      lane = value;
      return laneNumber;
    }
    if (gimple_call_internal_p(source, IFN_GOMP_SIMT_VF)) {
      strides.push_back(value);
      return build_one_cst(unsigned_type_node);
    }
    bool isAvailable = !isInside(gimple_bb(source));
    if (!is_gimple_assign(source) || gimple_vuse(source) ||
        !loop.statements.contains(source) || gimple_num_ops(source) > 3)
      return isAvailable ? value : NULL_TREE;

    tree left = recompute(gimple_assign_rhs1(source), laneNumber);
    tree second = gimple_assign_rhs2(source);
    tree right = second ? recompute(second, laneNumber) : NULL_TREE;
    if (!left || (second && !right))
      return NULL_TREE;
    if (isAvailable && left == gimple_assign_rhs1(source) && right == second)
      return value;
    if (gimple_assign_single_p(source))
      return is_gimple_val(left) ? left : NULL_TREE;
    tree_code operation = gimple_assign_rhs_code(source);
    return second ? compute(operation, TREE_TYPE(value), left, right)
                  : compute(operation, TREE_TYPE(value), left);
  }

  /// Whether `from` is less than 32 steps short of `limit`.
  tree isNear(tree limit, tree from, tree step) {
    tree room = compute(MINUS_EXPR, distance, convert(distance, limit),
                        convert(distance, from));
    step = convert(distance, step);
    if (!countsUp) {
      room = compute(NEGATE_EXPR, distance, room);
      step = compute(NEGATE_EXPR, distance, step);
    }
    return compute(LT_EXPR, boolean_type_node,
                   compute(RSHIFT_EXPR, distance, room,
                           build_int_cst(integer_type_node, LaneBits)),
                   step);
  }

  /// The code for `lastprivate` takes the stride from the last trip, and so has
  /// none in a lane that made no trip.
  void replaceStrides(tree lanes) {
    for (tree stride : strides) {
      use_operand_p use = nullptr;
      imm_use_iterator position;
      std::vector<gphi *> carriers;
      FOR_EACH_IMM_USE_FAST(use, position, stride) {
        if (auto *phi = dyn_cast<gphi *>(USE_STMT(use)))
          carriers.push_back(phi);
      }
      replace_uses_by(stride, lanes);
      for (gphi *phi : carriers)
        for (unsigned index = 0;
             gimple_bb(phi) == header && index < gimple_phi_num_args(phi);
             ++index)
          SET_USE(gimple_phi_arg_imm_use_ptr(phi, index), lanes);
    }
  }

  const SimdLoop &loop;
  gphi *const counter;
  const basic_block header;
  const tree type, distance;
  gimple_seq code = nullptr;
  bool countsUp = true;
  tree end = NULL_TREE, lane = NULL_TREE;
  /// The results of GOMP_SIMT_VF by which the counter advances.
  std::vector<tree> strides;
};

} // namespace

unsigned guardLaneCounters(function *body) {
  std::vector<SimdLoop> loops = findSimdLoops(body, LaneRecord::Listed);
  if (loops.empty())
    return 0;
  calculate_dominance_info(CDI_DOMINATORS);
  for (const SimdLoop &loop : loops) {
    gphi *counter = findCounter(loop);
    // No object ends so near the last address.
    if (counter && INTEGRAL_TYPE_P(TREE_TYPE(gimple_phi_result(counter))) &&
        !CounterGuard(loop, counter).run())
      error_at(gimple_location(loop.enter),
               "warpstack: the workaround %qs does not know the form of this "
               "simd loop; add the clause %<safelen(1)%>",
               "lane-counters");
  }
  free_dominance_info(CDI_DOMINATORS);
  gsi_commit_edge_inserts();
  return 0;
}

} // namespace warpstack::gcc
