// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "ptx/Grid.h"

#include "core/Text.h"
#include "ptx/Block.h"

#include <cstdio>

namespace gpusim::ptx {
namespace {

constexpr uint64_t livelockPolls = uint64_t{1} << 24;

} // namespace

std::string Dim3::describe(uint64_t index) const {
  return concat("(", coordinate(index, 0), ",", coordinate(index, 1), ",",
                coordinate(index, 2), ")");
}

Grid::Grid(Launch request, const Environment &environment)
    : launch(std::move(request)), environment(environment),
      random(Random(environment.settings.seed).next() + launch.id) {
  uint64_t skew = launch.kernel->parameterSkew;
  uint64_t bytes = launch.kernel->parameterOffsets().back();
  Allocation &bank =
      environment.memory.allocate(MemoryKind::Constant, environment.owner,
                                  std::max<uint64_t>(skew + bytes, 1), 256);
  if (!launch.arguments.empty())
    Bytes{bank.bytes.data + skew, bank.bytes.key}.copyFrom(
        Bytes::ofHost(launch.arguments.data()),
        std::min(launch.arguments.size(), bytes));
  argumentsAddress = bank.base + skew;
}

Grid::~Grid() {
  environment.memory.release(argumentsAddress - launch.kernel->parameterSkew);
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

uint64_t Grid::takeTurn() {
  Warp &warp = runnable.take(random);
  uint64_t executed = warp.run(RunQueue<Warp>::turnLength(random));
  Block &block = warp.block;
  if (warp.canRun()) {
    runnable.add(warp, warp.hasPolled());
  } else if (block.suspend(warp)) {
    resident.erase(block.position);
    fruitlessPolls = 0;
    admitBlocks();
  }
  return executed;
}

Progress Grid::advance() {
  admitBlocks();
  for (uint64_t executed = 0;
       executed < RunQueue<Warp>::stretch && runnable.size() != 0;)
    executed += 1 + takeTurn();
  if (runnable.size() != 0)
    return Progress::Running;
  return admitted < launch.blocks.volume() ? Progress::Blocked
                                           : Progress::Finished;
}

void Grid::checkForLivelock() const {
  if (fruitlessPolls >= livelockPolls && runnable.anyPolling())
    runnable.anyPolling()->failInDeadlock(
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
