// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcn/Code.h"

#include "gcn/Hazards.h"
#include "gcn/Wave.h"

namespace gpusim::gcn {

/// Only those that have run are known, and only those matter.
std::vector<const Instruction *> Code::predecessors(uint64_t index) const {
  std::vector<const Instruction *> earlier;
  for (unsigned words = 1; words <= std::min<uint64_t>(index, longestWords) &&
                           earlier.size() < longestHazard;
       ++words) {
    const Instruction *other = instructions[index - words].get();
    if (other && other->size == 4 * words) {
      earlier.push_back(other);
      index -= std::exchange(words, 0);
    }
  }
  return earlier;
}

const Instruction *Code::decode(uint64_t index) {
  std::array<uint32_t, longestWords> words{};
  size_t count = std::min(words.size(), instructions.size() - index);
  Bytes::ofHost(words.data())
      .copyFrom({bytes.data + 4 * index, bytes.key}, 4 * count);
  instructions[index] =
      std::make_unique<Instruction>(decoder.decode({words.data(), count}));
  if (lacksWaitStates(decoder.family, *instructions[index],
                      predecessors(index)))
    instructions[index]->execute = [](Wave &wave, const Instruction &) {
      wave.refuse("too few wait states after an instruction that used the "
                  "same register; add s_nop");
    };
  return instructions[index].get();
}

} // namespace gpusim::gcn
