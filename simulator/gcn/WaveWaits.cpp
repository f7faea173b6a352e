// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeping track of a wave's memory operations, and waiting for them.
#include "gcn/Dispatch.h"

namespace gpusim::gcn {

void Wave::issue(Unit unit, const Instruction &instruction) {
  // The counters are small, and a wave stalls rather than overflow them.
  constexpr unsigned maxVector = 63;
  unsigned maxOther = processor.isRdna() ? 63 : 15;
  if (unit == VectorMemory && instruction.destinations == 0)
    unit = storeUnit();
  ++issued[unit];
  if (instruction.destinations != 0) {
    const Operand &target = instruction.operands[0];
    loads.push_back({issued[unit], target.first, target.count, unit});
    pendingDigest |= registerDigest(target.first, target.count);
  }
  if (!loads.empty() &&
      (unit == GroupMemory ||
       issued[VectorMemory] - loads.front().serial >= maxVector))
    wait({maxVector, maxOther, maxVector});
}

bool Wave::covers(Outstanding left, Unit unit, uint64_t serial) const {
  if (unit == ScalarMemory)
    return left.other == 0;
  unsigned allowed = unit == VectorMemory   ? left.vectorMemory
                     : unit == VectorStores ? left.stores
                                            : left.other;
  return allowed == 0 || issued[unit] >= serial + allowed;
}

void Wave::wait(Outstanding left) {
  pendingDigest = 0;
  size_t kept = 0;
  for (const Load &load : loads) {
    if (covers(left, load.unit, load.serial))
      continue;
    pendingDigest |= registerDigest(load.first, load.count);
    loads[kept++] = load;
  }
  loads.erase(loads.begin() + kept, loads.end());
  if (group.cache) [[unlikely]]
    finishStores(left);
}

void Wave::finishStores(Outstanding left) {
  // Waiting for all also finishes those of the group's other waves, which a
  // barrier may have ordered before this one's.
  uint64_t awaited = firstStore != 0 ? firstStore : issued[storeUnit()] + 1;
  if (covers(left, storeUnit(), awaited)) {
    group.cache->finishStores(index);
    firstStore = 0;
  }
  if (latestWriteBack != 0 && covers(left, VectorMemory, latestWriteBack)) {
    group.cache->stores(index).fence(
        std::exchange(writeBackScope, Scope::Warp));
    latestWriteBack = 0;
  }
}

void Wave::expectStores() {
  if (firstStore == 0)
    firstStore = issued[storeUnit()] + 1;
}

void Wave::expectWriteBack(Scope scope) {
  latestWriteBack = issued[VectorMemory] + 1;
  writeBackScope = std::max(writeBackScope, scope);
}

void Wave::checkLoads(const Instruction &instruction) const {
  if (instruction.parts) {
    for (const Instruction &part : *instruction.parts)
      checkLoads(part);
    return;
  }
  // Loads may follow each other into one register.
  for (unsigned i = instruction.isDeferred ? instruction.destinations : 0;
       i < instruction.operandCount; ++i) {
    const Operand &operand = instruction.operands[i];
    for (const Load &load : loads)
      if (operand.first < load.first + load.count &&
          load.first < operand.first + operand.count)
        refuse(i < instruction.destinations
                   ? "a load's register is overwritten before its s_waitcnt"
                   : "a loaded value is used before its s_waitcnt");
  }
}

void Wave::noteCoherentRead(uint64_t address, bool ofHost) {
  uint64_t key = address ^ pc << 16;
  if (std::ranges::find(recentReads, key) != recentReads.end())
    return notePoll(ofHost);
  recentReads[dispatch.random.below(recentReads.size())] = key;
}

void Wave::notePoll(bool ofHost) {
  dispatch.fruitlessPolls = ofHost ? 0 : dispatch.fruitlessPolls + 1;
  state = Polling;
}

} // namespace gpusim::gcn
