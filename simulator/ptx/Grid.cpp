// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "ptx/Grid.h"

#include "core/Text.h"
#include "ptx/Block.h"

#include <cstdio>

namespace gpusim::ptx {
namespace {

/// How long the host may be kept out of the simulator, in instructions.
constexpr uint64_t stretch = 8192;
/// Short turns find races; long ones keep a warp's registers in the cache.
constexpr unsigned shortTurn = 16;
constexpr unsigned longTurn = 2048;
/// Most turns go to the warps that ran last, also for the sake of the cache.
constexpr size_t hotWarps = 64;
constexpr unsigned coldTurnOdds = 32;
/// Warps that poll share one turn in so many, or else thousands that spin on a
/// lock would starve the one that holds it.
constexpr unsigned pollingTurnOdds = 4;
constexpr uint64_t livelockPolls = uint64_t{1} << 24;

} // namespace

std::string Dim3::describe(uint64_t index) const {
  return concat("(", coordinate(index, 0), ",", coordinate(index, 1), ",",
                coordinate(index, 2), ")");
}

Grid::Grid(Launch request, const Environment &environment)
    : launch(std::move(request)), environment(environment),
      random(Random(environment.settings.seed).next() + launch.id) {
  Allocation &arguments = environment.memory.allocate(
      MemoryKind::Constant, environment.owner,
      std::max<uint64_t>(launch.kernel->parameterOffsets().back(), 1), 256);
  if (!launch.arguments.empty())
    arguments.bytes.copyFrom(Bytes::ofHost(launch.arguments.data()),
                             std::min(launch.arguments.size(), arguments.size));
  argumentsAddress = arguments.base;
}

Grid::~Grid() {
  environment.memory.release(argumentsAddress);
  if (!output.empty()) {
    std::fwrite(output.data(), 1, output.size(), stdout);
    std::fflush(stdout);
  }
}

void Grid::admitBlocks() {
  while (admitted < launch.blocks.volume()) {
    std::optional<Placement> placement =
        environment.residency.claim(launch.footprint);
    if (!placement)
      return;
    resident.emplace_back(*this, admitted++, *placement);
    resident.back().position = std::prev(resident.end());
  }
}

Warp &Grid::takeNextWarp() {
  bool fromPolling =
      ready.empty() || (!polling.empty() && random.oneIn(pollingTurnOdds));
  std::vector<Warp *> &warps = fromPolling ? polling : ready;
  size_t choices = warps.size();
  if (!fromPolling && !random.oneIn(coldTurnOdds))
    choices = std::min(choices, hotWarps);
  std::swap(warps[warps.size() - 1 - random.below(choices)], warps.back());
  Warp &warp = *warps.back();
  warps.pop_back();
  return warp;
}

uint64_t Grid::takeTurn() {
  Warp &warp = takeNextWarp();
  unsigned longest = random.oneIn(2) ? shortTurn : longTurn;
  uint64_t executed = warp.run(1 + random.below(longest));
  Block &block = warp.block;
  if (warp.canRun()) {
    (warp.hasPolled() ? polling : ready).push_back(&warp);
  } else if (block.suspend(warp)) {
    resident.erase(block.position);
    fruitlessPolls = 0;
    admitBlocks();
  }
  return executed;
}

Progress Grid::advance() {
  admitBlocks();
  for (uint64_t executed = 0; executed < stretch && runnable() != 0;)
    executed += 1 + takeTurn();
  if (runnable() != 0)
    return Progress::Running;
  return admitted < launch.blocks.volume() ? Progress::Blocked
                                           : Progress::Finished;
}

void Grid::checkForLivelock() const {
  if (fruitlessPolls >= livelockPolls && !polling.empty())
    polling.front()->failInDeadlock(
        "every running thread polls memory that nothing changes");
}

void Grid::completeStores() {
  if (!environment.settings.weakMemory)
    return;
  for (Block &block : resident)
    for (Warp &warp : block.warps)
      warp.stores->fence(Scope::System);
}

} // namespace gpusim::ptx
