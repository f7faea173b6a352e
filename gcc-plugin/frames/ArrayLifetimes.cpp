// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Runs the function on a model of its stack. An array can move if every path
// frees it, nothing else cuts the stack from under it, and paths that meet
// agree about it. Frees need not come in the reverse order of the mallocs.
#include "gcc-plugin/frames/ArrayLifetimes.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {
namespace {

struct Item {
  enum Kind { LiveArray, FreedArray, Scope, Allocation };
  Kind kind;
  /// The malloc or stack_save.
  gimple *start = nullptr;

  bool isArray() const { return kind == LiveArray || kind == FreedArray; }
  bool operator==(const Item &) const = default;
};

/// From the lowest array upwards. What lies below that does not matter.
using Stack = std::vector<Item>;

class Simulation {
public:
  explicit Simulation(const StackEvents &events) : events(events) {}

  /// Stops at the first arrays that cannot move.
  void run(function *body) {
    std::map<basic_block, Stack> atStart = {{ENTRY_BLOCK_PTR_FOR_FN(body), {}},
                                            {EXIT_BLOCK_PTR_FOR_FN(body), {}}};
    std::vector<basic_block> work = {ENTRY_BLOCK_PTR_FOR_FN(body)};
    while (!work.empty() && refused.empty()) {
      basic_block block = work.back();
      work.pop_back();
      Stack stack = atStart[block];
      if (block != ENTRY_BLOCK_PTR_FOR_FN(body))
        for (gimple *statement : statementsOf(block))
          step(statement, stack);

      edge way = nullptr;
      edge_iterator position;
      FOR_EACH_EDGE(way, position, block->succs) {
        auto [known, isNew] = atStart.emplace(way->dest, stack);
        if (way->dest == EXIT_BLOCK_PTR_FOR_FN(body))
          refuseLive(stack, 0);
        else if (isNew)
          work.push_back(way->dest);
        else if (EDGE_COUNT(way->dest->succs) > 0)
          meet(known->second, stack);
      }
    }
  }

  std::set<gimple *> refused;
  Lifetimes lifetimes;

private:
  void step(gimple *statement, Stack &stack) {
    if (events.arrays.contains(statement))
      stack.push_back({Item::LiveArray, statement});
    else if (callsBuiltIn(statement, BUILT_IN_FREE))
      freeArray(statement, stack);
    else if (stack.empty())
      return;
    else if (callsBuiltIn(statement, BUILT_IN_STACK_SAVE))
      stack.push_back({Item::Scope, statement});
    else if (callsBuiltIn(statement, BUILT_IN_STACK_RESTORE))
      leaveScope(events.released.at(statement), stack);
    else if (callsAlloca(statement) && stack.back().kind != Item::Allocation)
      stack.push_back({Item::Allocation});
  }

  void freeArray(gimple *statement, Stack &stack) {
    gimple *array = events.released.at(statement);
    if (!events.arrays.contains(array))
      return;
    // Paths that end in a call to abort need not agree, nor give anything back.
    if (EDGE_COUNT(gimple_bb(statement)->succs) == 0) {
      lifetimes[statement] = nullptr;
      return;
    }
    auto item = std::ranges::find(stack, Item{Item::LiveArray, array});
    if (item == stack.end()) {
      refused.insert(array);
      return;
    }
    item->kind = Item::FreedArray;
    gimple *&lowest = lifetimes[statement];
    for (; !stack.empty() && stack.back().kind == Item::FreedArray;
         stack.pop_back())
      lowest = stack.back().start;
  }

  /// A scope that is not in the model began below all of it.
  void leaveScope(gimple *save, Stack &stack) {
    auto scope = std::ranges::find(stack, Item{Item::Scope, save});
    size_t kept = scope == stack.end() ? 0 : scope - stack.begin();
    refuseLive(stack, kept);
    stack.resize(kept);
  }

  void refuseLive(const Stack &stack, size_t from) {
    for (size_t index = from; index < stack.size(); ++index)
      if (stack[index].kind == Item::LiveArray)
        refused.insert(stack[index].start);
  }

  /// Blames the arrays in which the two differ, or else the highest they share.
  void meet(const Stack &one, const Stack &other) {
    if (one == other)
      return;
    size_t shared = std::ranges::mismatch(one, other).in1 - one.begin();
    for (const Stack *stack : {&one, &other})
      for (size_t index = shared; index < stack->size(); ++index)
        if ((*stack)[index].isArray())
          refused.insert((*stack)[index].start);
    while (refused.empty())
      if (one[--shared].isArray())
        refused.insert(one[shared].start);
  }

  const StackEvents &events;
};

} // namespace

Lifetimes findLifetimes(function *body, StackEvents &events) {
  while (!events.arrays.empty()) {
    Simulation simulation(events);
    simulation.run(body);
    if (simulation.refused.empty())
      return simulation.lifetimes;
    for (gimple *array : simulation.refused)
      events.arrays.erase(array);
  }
  return {};
}

} // namespace warpstack::gcc
