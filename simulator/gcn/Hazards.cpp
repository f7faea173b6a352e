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

bool isTranscendental(const Instruction &instruction) {
  return startsWithAny(instruction, {"v_exp", "v_log", "v_rcp", "v_rsq",
                                     "v_sqrt", "v_sin", "v_cos"});
}

/// Whether a result has to be moved into place, or comes from the unit for
/// transcendental functions, and so is late for the next instruction.
bool isLateFor(const Instruction &user, const Instruction &writer) {
  if (isTranscendental(writer) && !isTranscendental(user))
    return true;
  return writer.operands[0].field.position != 0;
}

bool overwritesWideStore(const Instruction &instruction, Earlier earlier) {
  return findWithin(2, earlier, [&](const Instruction &other) {
    if (!startsWithAny(other, {"flat_", "global_", "scratch_"}))
      return false;
    const Operand &data = other.operands[other.destinations + 1];
    for (unsigned i = 0; data.count > 2 && i < data.count; ++i)
      if (writes(instruction, data.first + i))
        return true;
    return false;
  });
}

/// The rules that CDNA 3 adds for the vector unit.
bool cdna3LacksWaitStates(const Instruction &instruction, Earlier earlier) {
  bool readsLane =
      startsWithAny(instruction, {"v_readlane", "v_readfirstlane"});
  if ((readsLane || instruction.text.starts_with("v_writelane")) &&
      isTooFresh(Exec, 4, earlier))
    return true;
  for (const Operand &source :
       std::span(instruction.operands).subspan(instruction.destinations)) {
    for (unsigned number = source.first; number < source.first + source.count;
         ++number) {
      // A carry is forwarded in time. For a constant the manual asks for two
      // wait states, but GCC 16 and its libraries leave only one.
      if (source.kind == Operand::Scalar && source.format.bits != 1 &&
          isTooFresh(number, 1, earlier))
        return true;
      if (source.kind == Operand::Vector && isTooFresh(number, 1, earlier) &&
          (readsLane || isLateFor(instruction, *earlier.front())))
        return true;
    }
  }
  return overwritesWideStore(instruction, earlier);
}

} // namespace

bool lacksWaitStates(Family family, const Instruction &instruction,
                     Earlier earlier) {
  if (family == Family::Rdna3)
    return false;
  if (instruction.text.starts_with("s_"))
    return scalarLacksWaitStates(instruction, earlier);
  if (family == Family::Cdna3 && instruction.text.starts_with("v_") &&
      cdna3LacksWaitStates(instruction, earlier))
    return true;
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
