// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcn/Hazards.h"

#include <algorithm>

namespace gpusim::gcn {
namespace {

bool startsWithAny(const Instruction &instruction,
                   std::initializer_list<const char *> prefixes) {
  return std::ranges::any_of(prefixes, [&](const char *prefix) {
    return instruction.text.starts_with(prefix);
  });
}

bool writes(const Instruction &instruction, unsigned number) {
  return (number / 2 == Exec / 2 && instruction.text.starts_with("v_cmpx")) ||
         std::ranges::any_of(
             std::span(instruction.operands).first(instruction.destinations),
             [&](const Operand &target) {
               return number - target.first < target.count;
             });
}

/// True if a vector instruction wrote the register within so many wait states.
bool isTooFresh(unsigned number, unsigned needed,
                std::span<const Instruction *const> earlier) {
  unsigned passed = 0;
  for (const Instruction *other : earlier) {
    // A branch counts as enough, as it does in code that GCC 12 ships.
    if (passed >= needed ||
        startsWithAny(*other, {"s_branch", "s_cbranch", "s_setpc", "s_swappc",
                               "s_call", "s_endpgm"}))
      break;
    if (writes(*other, number))
      return other->text.starts_with("v_");
    passed +=
        other->text.starts_with("s_nop") ? other->operands[0].bits + 1 : 1;
  }
  return false;
}

} // namespace

bool lacksWaitStates(const Instruction &instruction,
                     std::span<const Instruction *const> earlier) {
  auto lacks = [&](const Operand &source, Operand::Kind kind, unsigned needed) {
    for (unsigned i = 0; source.kind == kind && i < source.count; ++i)
      if (isTooFresh(source.first + i, needed, earlier))
        return true;
    return false;
  };
  auto anyLacks = [&](Operand::Kind kind, unsigned needed) {
    return std::ranges::any_of(
        std::span(instruction.operands).subspan(instruction.destinations),
        [&](const Operand &source) { return lacks(source, kind, needed); });
  };
  if (startsWithAny(instruction, {"buffer_", "global_", "scratch_"}))
    return anyLacks(Operand::Scalar, longestHazard);
  if (startsWithAny(instruction, {"v_readlane", "v_writelane"}))
    return lacks(instruction.operands[2], Operand::Scalar, 4);
  if (instruction.text.starts_with("v_div_fmas"))
    return isTooFresh(Vcc, 4, earlier);
  return instruction.permutation && (anyLacks(Operand::Vector, 2) ||
                                     isTooFresh(Exec, longestHazard, earlier));
}

} // namespace gpusim::gcn
