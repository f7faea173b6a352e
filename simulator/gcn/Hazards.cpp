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

using Earlier = std::span<const Instruction *const>;

/// The nearest instruction that matches, within so many wait states.
template <typename Predicate>
const Instruction *findWithin(unsigned needed, Earlier earlier,
                              Predicate matches) {
  unsigned passed = 0;
  for (const Instruction *other : earlier) {
    // A branch counts as enough, as it does in code that GCC 12 ships.
    if (passed >= needed ||
        startsWithAny(*other, {"s_branch", "s_cbranch", "s_setpc", "s_swappc",
                               "s_call", "s_endpgm"}))
      break;
    if (matches(*other))
      return other;
    passed +=
        other->text.starts_with("s_nop") ? other->operands[0].bits + 1 : 1;
  }
  return nullptr;
}

/// True if an instruction of that unit wrote the register too recently.
bool isTooFresh(unsigned number, unsigned needed, Earlier earlier,
                const char *unit = "v_") {
  const Instruction *writer =
      findWithin(needed, earlier, [&](const Instruction &other) {
        return writes(other, number);
      });
  return writer && writer->text.starts_with(unit);
}

/// The hardware register that s_getreg or s_setreg names.
unsigned hardwareRegisterOf(const Instruction &instruction) {
  return instruction.operands[instruction.destinations].bits & 63;
}

bool scalarLacksWaitStates(const Instruction &instruction, Earlier earlier) {
  if (instruction.text.starts_with("s_movrel"))
    return isTooFresh(M0, 1, earlier, "s_");
  return startsWithAny(instruction, {"s_getreg", "s_setreg"}) &&
         findWithin(2, earlier, [&](const Instruction &other) {
           return other.text.starts_with("s_setreg") &&
                  hardwareRegisterOf(other) == hardwareRegisterOf(instruction);
         });
}

/// For an operand that says whether VCC or EXEC is zero.
bool summaryIsTooFresh(const Operand &source, Earlier earlier) {
  if (source.first != VccIsZero && source.first != ExecIsZero)
    return false;
  unsigned mask = source.first == VccIsZero ? Vcc : Exec;
  return isTooFresh(mask, longestHazard, earlier) ||
         isTooFresh(mask + 1, longestHazard, earlier);
}

} // namespace

bool lacksWaitStates(const Instruction &instruction, Earlier earlier) {
  if (instruction.text.starts_with("s_"))
    return scalarLacksWaitStates(instruction, earlier);
  for (const Operand &source : instruction.operands)
    if (summaryIsTooFresh(source, earlier))
      return true;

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
