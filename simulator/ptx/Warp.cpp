// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Running a warp, and choosing which of its paths goes next.
#include "ptx/Warp.h"

#include "core/Callers.h"
#include "core/Text.h"
#include "ptx/Block.h"
#include "ptx/SourcePlace.h"
#include "ptx/Windows.h"

namespace gpusim::ptx {
namespace {

/// Giving way can cost lanes their reconvergence, so a path that shows no sign
/// of waiting keeps going for long.
constexpr int fullPatience = 1 << 20;
constexpr int pollCost = fullPatience / 8;
constexpr int favourLength = 2048;
/// A turn this long with no poll in it is real work.
constexpr unsigned busyTurn = 256;

/// The statement's text, on one line.
std::string spell(const Token *token) {
  std::string text(token->text);
  if (text == "}")
    return text;
  for (++token; token->text != ";" && token->text != "}"; ++token) {
    const Token &before = token[-1];
    if (before.text.end() != token->text.begin())
      text += ' ';
    text += token->text;
  }
  return text;
}

std::string locate(const Instruction &instruction, const Frame &frame) {
  return concat("'", spell(instruction.source), "', PTX line ",
                instruction.source->line, ", in ",
                demangle(std::string(frame.function->name)),
                atPlace(findSourcePlace(*frame.function, *instruction.source)));
}

} // namespace

Warp::Warp(Block &block, unsigned index)
    : block(block), grid(block.grid), index(index), rowPool(grid.rowPool),
      patience(fullPatience) {
  uint64_t threads = grid.launch.threads.volume() - index * warpSize;
  live = threads >= warpSize ? allLanes : laneBit(threads) - 1;
  if (grid.environment.settings.weakMemory)
    stores.emplace(Scope::Warp, &block.stores);
}

uint64_t Warp::localBase(unsigned lane) const {
  uint64_t warp = block.index * grid.launch.footprint.warps + index;
  return localWindows.base(warp * warpSize) + lane * localWindows.windowBytes;
}

uint64_t Warp::now() const { return grid.environment.nanoseconds + executed; }

void Warp::assignSome(Value &target, LaneMask lanes, uint64_t scalar) {
  if (target.isUniform() && target.scalar() == scalar)
    return;
  Row &row = target.modify(rowPool);
  forEachLane(lanes, [&](unsigned lane) { row[lane] = scalar; });
}

void Warp::copy(Value &target, Value &source, LaneMask lanes) {
  if (source.isUniform())
    return assign(target, lanes, source.scalar());
  const Row &from = source.read(rowPool);
  Row &to = write(target, lanes);
  if (lanes == live)
    to = from;
  else
    forEachLane(lanes, [&](unsigned lane) { to[lane] = from[lane]; });
}

LaneMask Warp::truth(Operand operand) {
  Value &predicate = value(operand);
  if (predicate.isUniform())
    return predicate.scalar() & 1 ? allLanes : 0;
  const Row &values = predicate.read(rowPool);
  LaneMask lanes = 0;
#pragma GCC unroll 32
  for (unsigned lane = warpSize; lane != 0; --lane)
    lanes = 2 * lanes + (values[lane - 1] & 1);
  // Noticing this spares the next instruction under the same guard.
  if (current.lanes == live && ((lanes & live) == 0 || (lanes & live) == live))
    predicate.setAll((lanes & live) != 0);
  return lanes;
}

bool Warp::canRun() const {
  return !started || current.canRun() ||
         std::ranges::any_of(parked, &Path::canRun);
}

void Warp::bind(const Frame &frame) {
  bases = {&registers[frame.firstRow],
           const_cast<Value *>(frame.code->constants.data())};
}

uint64_t Warp::run(unsigned budget) {
  remaining = static_cast<int>(budget);
  executed = 0;
  polled = false;
  auto account = [&] {
    grid.environment.counters.warpInstructions += executed;
    grid.environment.nanoseconds += executed;
  };
  try {
    if (!std::exchange(started, true))
      start();
    while (remaining > 0 && choosePath())
      runPath();
  } catch (const Fault &fault) {
    account();
    throw Fault(fault.kind, fault.lane,
                describe(fault, current.frame.get(),
                         current.next ? &current.last() : nullptr));
  }
  account();
  if (!polled && executed >= busyTurn)
    grid.fruitlessPolls = 0;
  if (stores)
    stores->age(grid.random);
  if (live == 0)
    for (Value &dead : std::exchange(registers, {}))
      dead.release(rowPool);
  return executed;
}

void Warp::runPath() {
  bind(*current.frame);
  interrupted = false;
  bool alone = parked.empty();
  int steps = 0;
  do {
    const Instruction &instruction = *current.next++;
    executed += instruction.counted;
    LaneMask lanes = current.lanes;
    if (instruction.guard == Instruction::IfTrue)
      lanes &= truth(instruction.predicate);
    else if (instruction.guard == Instruction::IfFalse)
      lanes &= ~truth(instruction.predicate);
    if (lanes != 0)
      instruction.execute(*this, instruction, lanes);
  } while (++steps < remaining && !interrupted &&
           (alone || !current.next->startsBlock));
  remaining -= steps;
  if (!alone)
    patience -= steps;
}

bool Warp::choosePath() {
  if (parked.empty()) {
    patience = fullPatience;
    favoured = pollers = 0;
    return current.canRun();
  }
  if (patience <= 0)
    favourAnotherPath();

  auto priority = [&](const Path &path) {
    return std::tuple((path.lanes & favoured) != 0, path.frame->depth,
                      ~path.next->rank);
  };
  Path *best = current.canRun() ? &current : nullptr;
  for (Path &path : parked)
    if (path.canRun() && (!best || priority(path) > priority(*best)))
      best = &path;
  if (!best)
    return false;
  if (best != &current)
    std::swap(*best, current);

  std::erase_if(parked, [&](const Path &path) {
    bool joins = path.next == current.next && path.frame == current.frame &&
                 path.canRun();
    if (joins)
      current.lanes |= path.lanes;
    return joins || path.lanes == 0;
  });
  return true;
}

void Warp::favourAnotherPath() {
  patience = fullPatience;
  if (std::exchange(favoured, 0) != 0)
    return;
  // Mostly the path that is furthest behind and does not poll, as the others
  // may be waiting for it. Sometimes any, so that none starves.
  bool any = grid.random.oneIn(8);
  const Path *chosen = nullptr;
  unsigned candidates = 0;
  for (const Path &path : parked) {
    if (!path.canRun())
      continue;
    auto lag = [&](const Path &p) {
      return std::tuple(!(p.lanes & pollers), p.frame->depth, ~p.next->rank);
    };
    if (any ? grid.random.oneIn(++candidates)
            : !chosen || lag(path) > lag(*chosen))
      chosen = &path;
  }
  if (chosen) {
    favoured = chosen->lanes;
    patience = favourLength;
  }
}

void Warp::giveWay() {
  polled = true;
  pollers |= current.lanes;
  patience -= pollCost;
  interrupted = true;
  if (parked.empty())
    remaining = 0;
}

void Warp::notePoll(const Instruction &instruction, uint64_t address,
                    bool ofHost) {
  // Only reading one place again, with one instruction, looks like waiting.
  uint64_t key = address ^ reinterpret_cast<uint64_t>(&instruction) << 16;
  if (std::ranges::find(recentPolls, key) == recentPolls.end()) {
    recentPolls[grid.random.below(recentPolls.size())] = key;
    return;
  }
  grid.fruitlessPolls = ofHost ? 0 : grid.fruitlessPolls + 1;
  giveWay();
}

void Warp::noteSignal() {
  pollers &= ~current.lanes;
  // Stopping here lets the lanes that waited catch up and reconverge.
  if (current.lanes & favoured) {
    patience = 0;
    interrupted = true;
  }
  if (stores)
    remaining = 0;
}

Path &Warp::split(LaneMask lanes) {
  if (lanes == current.lanes)
    return current;
  interrupted = true;
  current.lanes &= ~lanes;
  return parked.emplace_back(Path{current.frame, current.next, lanes});
}

void Warp::jump(LaneMask lanes, const Instruction *target) {
  split(lanes).next = target;
}

void Warp::exit(LaneMask lanes) {
  current.lanes &= ~lanes;
  live &= ~lanes;
  interrupted = true;
  resolveWaits();
}

const Path &Warp::anyPath() const {
  return current.lanes != 0 || parked.empty() ? current : parked.front();
}

void Warp::failInDeadlock(std::string_view reason) const {
  std::string others = block.describeBarriers();
  for (const Warp &other : block.warps) {
    const Path &path = other.anyPath();
    if (&other != this && path.lanes != 0)
      others += concat("\n  warp ", other.index, " is at ",
                       locate(path.position(), *path.frame));
  }
  const Path &path = anyPath();
  Fault fault(FaultKind::Deadlock, firstLane(path.lanes) % warpSize,
              concat("deadlock: ", reason));
  throw Fault(fault.kind, fault.lane,
              describe(fault, path.frame.get(),
                       path.lanes != 0 ? &path.position() : nullptr) +
                  others);
}

std::string Warp::describe(const Fault &fault, const Frame *frame,
                           const Instruction *instruction) const {
  const Launch &launch = grid.launch;
  std::string text =
      concat(fault.what(), "\n  kernel ", launch.kernel->name, ", block ",
             launch.blocks.describe(block.index), ", thread ",
             launch.threads.describe(index * warpSize + fault.lane));
  if (instruction) {
    text += "\n  at " + locate(*instruction, *frame);
    std::vector<const Frame *> calls;
    for (; frame->caller; frame = frame->caller.get())
      calls.push_back(frame);
    text += describeCallers(
        calls.size(),
        [&](size_t depth) {
          return std::string(calls[depth]->caller->function->name);
        },
        [&](size_t depth) {
          return findSourcePlace(*calls[depth]->caller->function,
                                 *calls[depth]->call->source);
        });
  }
  return text;
}

} // namespace gpusim::ptx
