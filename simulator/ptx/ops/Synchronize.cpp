// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Barriers, and the operations in which the lanes of a warp exchange values.
#include "core/Text.h"
#include "ptx/Block.h"
#include "ptx/Lanewise.h"
#include "ptx/Operations.h"

namespace gpusim::ptx {
namespace {

/// The last operand is the member mask.
void meet(Warp &warp, const Instruction &instruction, LaneMask lanes) {
  forEachValue<LaneMask>(
      warp, instruction, instruction.operandCount - 1, lanes,
      [&](LaneMask members, LaneMask group) {
        if (LaneMask strangers = group & ~members)
          throw Fault(FaultKind::IllegalInstruction, firstLane(strangers),
                      concat("the thread is not in its own member mask, ",
                             hex(members)));
        warp.meetLanes(group, members);
      });
}

void readActiveMask(Warp &warp, const Instruction &instruction,
                    LaneMask lanes) {
  warp.assign(instruction, 0, lanes, lanes);
}

/// Emits an exchange among the lanes in the statement's last operand. The forms
/// without .sync take whichever lanes are active.
void emitMeeting(Builder &builder, Handler operation,
                 const Builder::Operands &destinations,
                 Builder::Operands sources) {
  bool synchronizes = builder.take("sync");
  requireForm(synchronizes || builder.opcode == "shfl" ||
              builder.opcode == "vote");
  sources.push_back(synchronizes ? builder.source(sources.size() + 1, u32)
                                 : builder.compute(readActiveMask, {}));
  builder.emit(meet, destinations, sources).inner = operation;
}

enum Shuffle { Up, Down, Butterfly, Index };

/// The lane to read, or nothing if that is out of range.
template <Shuffle Mode>
std::optional<unsigned> sourceLane(int lane, uint64_t b, uint64_t c) {
  int selector = static_cast<int>(b % warpSize);
  int segment = static_cast<int>(c >> 8) & 31;
  int bound = (lane & segment) | (static_cast<int>(c) & 31 & ~segment);
  int source = Mode == Up          ? lane - selector
               : Mode == Down      ? lane + selector
               : Mode == Butterfly ? lane ^ selector
                                   : (lane & segment) | (selector & ~segment);
  if (Mode == Up ? source < bound : source > bound)
    return std::nullopt;
  return source;
}

template <Shuffle Mode>
void shuffle(Warp &warp, const Instruction &instruction, LaneMask lanes) {
  auto fetch = [&grid = warp.grid](unsigned source) {
    return grid.exchangeMembers >> source & 1 ? grid.exchange[source] : poison;
  };
  const Value &selector = warp.value(instruction, 3);
  const Value &control = warp.value(instruction, 4);
  if (Mode == Index && selector.isUniform() && control.isUniform() &&
      static_cast<uint16_t>(control.scalar()) == warpSize - 1) {
    warp.assign(instruction, 0, lanes, fetch(selector.scalar() % warpSize));
    warp.assign(instruction, 1, lanes, true);
    return;
  }

  const Row &selectors = warp.read(instruction, 3);
  const Row &controls = warp.read(instruction, 4);
  Row &result = warp.write(instruction, 0, lanes);
  Row &valid = warp.write(instruction, 1, lanes);
  forEachLane(lanes, [&](unsigned lane) {
    auto source = sourceLane<Mode>(lane, selectors[lane], controls[lane]);
    result[lane] = fetch(source.value_or(lane));
    valid[lane] = source.has_value();
  });
}

void decodeShuffle(Builder &builder) {
  constexpr Handler modes[] = {shuffle<Up>, shuffle<Down>, shuffle<Butterfly>,
                               shuffle<Index>};
  Handler mode = modes[builder.requireOneOf({"up", "down", "bfly", "idx"})];
  requireForm(builder.take("b32"));
  auto [result, valid] = builder.destinationPair(0, b32);
  emitMeeting(
      builder, mode, {result, valid},
      {builder.source(1, b32), builder.source(2, b32), builder.source(3, b32)});
}

/// The members whose value satisfies `test`.
template <typename Test>
LaneMask membersWhere(const Grid &grid, Test test) {
  LaneMask found = 0;
  forEachLane(grid.exchangeMembers, [&](unsigned lane) {
    found |= test(grid.exchange[lane]) ? laneBit(lane) : 0;
  });
  return found;
}

enum Vote { All, Any, Uniform, Ballot };

template <Vote Mode>
void vote(Warp &warp, const Instruction &instruction, LaneMask lanes) {
  LaneMask ayes = membersWhere(warp.grid, fromBits<bool>);
  bool all = ayes == warp.grid.exchangeMembers;
  const uint64_t outcomes[] = {all, ayes != 0, all || ayes == 0, ayes};
  warp.assign(instruction, 0, lanes, outcomes[Mode]);
}

void decodeVote(Builder &builder) {
  constexpr Handler modes[] = {vote<All>, vote<Any>, vote<Uniform>,
                               vote<Ballot>};
  unsigned mode = builder.requireOneOf({"all", "any", "uni", "ballot"});
  Type type = builder.takeType();
  requireForm(type.bits == (mode == Ballot ? 32 : 1));
  emitMeeting(builder, modes[mode], {builder.destination(0, type)},
              {builder.source(1, pred)});
}

template <bool MustAllMatch>
void match(Warp &warp, const Instruction &instruction, LaneMask lanes) {
  const Grid &grid = warp.grid;
  forEachValue<uint64_t>(
      grid.exchange, lanes, [&](uint64_t own, LaneMask group) {
        LaneMask same =
            membersWhere(grid, [&](uint64_t v) { return v == own; });
        bool all = same == grid.exchangeMembers;
        warp.assign(instruction, 0, group, MustAllMatch && !all ? 0 : same);
        warp.assign(instruction, 1, group, all);
      });
}

void decodeMatch(Builder &builder) {
  Handler mode =
      builder.requireOneOf({"any", "all"}) ? match<true> : match<false>;
  Type type = builder.takeType();
  auto [result, all] = builder.destinationPair(0, u32);
  emitMeeting(builder, mode, {result, all},
              {extend(builder, builder.source(1, type), type)});
}

/// The values have been extended to 64 bits.
template <typename Combine>
void reduce(Warp &warp, const Instruction &instruction, LaneMask lanes) {
  const Grid &grid = warp.grid;
  LaneMask members = grid.exchangeMembers;
  if (members == 0)
    return;
  auto total = static_cast<int64_t>(grid.exchange[firstLane(members)]);
  forEachLane(members & (members - 1), [&](unsigned lane) {
    total = Combine()(total, static_cast<int64_t>(grid.exchange[lane]));
  });
  warp.assign(instruction, 0, lanes, total);
}

void decodeReduce(Builder &builder) {
  constexpr Handler modes[] = {reduce<std::plus<>>,
                               reduce<std::bit_and<>>,
                               reduce<std::bit_or<>>,
                               reduce<std::bit_xor<>>,
                               reduce<decltype(std::ranges::min)>,
                               reduce<decltype(std::ranges::max)>};
  Handler mode =
      modes[builder.requireOneOf({"add", "and", "or", "xor", "min", "max"})];
  Type type = builder.takeType();
  requireForm(type.isInteger() && type.bits == 32);
  emitMeeting(builder, mode, {builder.destination(0, u32)},
              {extend(builder, builder.source(1, u32), type)});
}

void decodeActiveMask(Builder &builder) {
  requireForm(builder.take("b32"));
  builder.emitPlain(readActiveMask, b32, {});
}

/// The sources are the barrier, the number of threads, and a predicate.
void arrive(Warp &warp, const Instruction &instruction, LaneMask lanes) {
  unsigned lane = firstLane(lanes);
  unsigned first = instruction.destinationCount;
  auto barrier = static_cast<uint32_t>(warp.value(instruction, first)[lane]);
  auto threads =
      static_cast<uint32_t>(warp.value(instruction, first + 1)[lane]);
  if (barrier >= Block::barrierCount)
    throw Fault(FaultKind::IllegalInstruction, lane,
                concat("there is no barrier ", barrier));
  if (threads % warpSize != 0)
    throw Fault(FaultKind::IllegalInstruction, lane,
                concat("a barrier cannot wait for ", threads,
                       " threads, which is not a whole number of warps"));
  warp.meetBarrier(lanes, barrier);
}

void resume(Warp &, const Instruction &, LaneMask) {}

enum Tally { Count, Conjunction, Disjunction };

template <Tally Mode>
void tally(Warp &warp, const Instruction &instruction, LaneMask lanes) {
  uint64_t voters = warp.grid.exchange[0];
  uint64_t votes = warp.grid.exchange[1];
  const uint64_t outcomes[] = {votes, votes == voters, votes != 0};
  warp.assign(instruction, 0, lanes, outcomes[Mode]);
}

void decodeBarrier(Builder &builder) {
  if (builder.take("warp")) {
    requireForm(builder.take("sync"));
    builder.emit(meet, {}, {builder.source(0, u32)}).inner = resume;
    return;
  }
  builder.take("cta");
  builder.take("aligned");
  enum { Sync, Arrive, Reduce };
  unsigned mode = builder.requireOneOf({"sync", "arrive", "red"});
  // A warp waits at the barrier if there is something to do afterwards.
  Handler afterwards = mode == Arrive ? nullptr : resume;
  Builder::Operands results;
  Operand predicate = builder.constant(0);
  size_t end = builder.arity();
  if (mode == Reduce) {
    constexpr Handler tallies[] = {tally<Count>, tally<Conjunction>,
                                   tally<Disjunction>};
    afterwards = tallies[builder.requireOneOf({"popc", "and", "or"})];
    results.push_back(builder.destination(0, builder.takeType()));
    predicate = builder.source(--end, pred);
  }
  size_t first = results.size();
  Operand threads = mode == Arrive || end > first + 1
                        ? builder.source(first + 1, u32)
                        : builder.constant(0);
  builder
      .emit(arrive, results, {builder.source(first, u32), threads, predicate})
      .inner = afterwards;
}

} // namespace

void addSynchronization(OperationTable &table) {
  table["bar"] = table["barrier"] = decodeBarrier;
  table["shfl"] = decodeShuffle;
  table["vote"] = decodeVote;
  table["match"] = decodeMatch;
  table["redux"] = decodeReduce;
  table["activemask"] = decodeActiveMask;
}

} // namespace gpusim::ptx
