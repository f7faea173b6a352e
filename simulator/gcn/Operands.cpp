// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reading and writing operands, with all that modifies them.
#include "core/Rounding.h"
#include "gcn/Wave.h"

#include <algorithm>

namespace gpusim::gcn {
namespace {

uint64_t maskOf(Field field) { return (uint64_t{1} << field.width) - 1; }

uint64_t applyModifiers(const Operand &operand, Format format, uint64_t bits) {
  if (operand.field.width != 32) {
    uint64_t mask = maskOf(operand.field);
    bits = bits >> operand.field.position & mask;
    if (operand.signExtended && bits > mask / 2)
      bits |= ~mask;
  }
  uint64_t sign = uint64_t{1} << (format.bits - 1);
  if (operand.absolute)
    bits &= ~sign;
  return operand.negated ? bits ^ sign : bits;
}

template <typename Real, typename Bits>
uint64_t scaleAndClamp(const Instruction &instruction, uint64_t bits) {
  Real value = std::bit_cast<Real>(static_cast<Bits>(bits)) *
               static_cast<Real>(instruction.scale);
  if (instruction.clamps)
    value = value > 0 ? std::min<Real>(value, 1) : 0;
  return std::bit_cast<Bits>(value);
}

} // namespace

uint64_t Wave::readScalar(const Operand &operand, Format format) const {
  if (operand.kind == Operand::Scalar)
    return operand.count == 1 ? scalars[operand.first] : pair(operand.first);
  if (operand.kind == Operand::Real && format.bits != 64) {
    auto value = std::bit_cast<double>(operand.bits);
    return format.bits == 32
               ? std::bit_cast<uint32_t>(static_cast<float>(value))
               : halfFormat.encode(value, Rounding::NearestEven);
  }
  if (operand.kind == Operand::Literal && format.bits == 64) {
    if (format.isFloat)
      return operand.bits >> 32 ? operand.bits : operand.bits << 32;
    if (format.isSigned)
      return static_cast<int32_t>(operand.bits);
  }
  return operand.bits;
}

void Wave::writeScalar(const Operand &operand, uint64_t value) {
  if (operand.count == 1)
    scalars[operand.first] = value;
  else
    setPair(operand.first, value);
}

uint64_t Wave::readLane(const Operand &operand, unsigned lane) {
  if (operand.kind != Operand::Vector)
    return readScalar(operand, {32});
  uint64_t upper = operand.count > 1 ? vector(operand.first + 1, lane) : 0;
  return upper << 32 | vector(operand.first, lane);
}

LaneMask Wave::lanesOf(const Instruction &instruction) const {
  const Permutation *permutation = instruction.permutation.get();
  if (!permutation)
    return exec();
  LaneMask lanes = exec() & permutation->enabled;
  forEachLane(permutation->readsZero ? 0 : lanes, [&](unsigned lane) {
    int8_t source = permutation->source[lane];
    if (source < 0 || !(exec() >> source & 1))
      lanes &= ~(LaneMask{1} << lane);
  });
  return lanes;
}

void Wave::fetch(const Instruction &instruction, unsigned operand,
                 Format format, LaneMask lanes, Row &values) {
  const Operand &source = instruction.operands[operand];
  if (source.kind != Operand::Vector) {
    uint64_t value = applyModifiers(source, format, readScalar(source, format));
    forEachLane(lanes, [&](unsigned lane) {
      values[lane] = format.bits == 1 ? value >> lane & 1 : value;
    });
    return;
  }
  if (source.permuted)
    forEachLane(lanes, [&](unsigned lane) {
      int8_t from = instruction.permutation->source[lane];
      values[lane] =
          from >= 0 && exec() >> from & 1 ? readLane(source, from) : 0;
    });
  else
    forEachLane(lanes,
                [&](unsigned lane) { values[lane] = readLane(source, lane); });
  if (source.negated || source.absolute || source.field.width != 32)
    forEachLane(lanes, [&](unsigned lane) {
      values[lane] = applyModifiers(source, format, values[lane]);
    });
}

void Wave::commit(const Instruction &instruction, unsigned operand,
                  Format format, LaneMask lanes, const Row &values) {
  const Operand &target = instruction.operands[operand];
  if (format.bits == 1) {
    LaneMask mask = 0;
    forEachLane(lanes, [&](unsigned lane) { mask |= values[lane] << lane; });
    return writeScalar(target, mask);
  }
  bool adjusts =
      format.isFloat && (instruction.clamps || instruction.scale != 1);
  uint64_t field = maskOf(target.field) << target.field.position;
  uint64_t kept = instruction.preservesUnused ? ~field : 0;
  forEachLane(lanes, [&](unsigned lane) {
    uint64_t bits = values[lane];
    if (adjusts)
      bits = format.bits == 64
                 ? scaleAndClamp<double, uint64_t>(instruction, bits)
                 : scaleAndClamp<float, uint32_t>(instruction, bits);
    uint32_t &lower = vector(target.first, lane);
    lower = (lower & kept) | (bits << target.field.position & field);
    if (format.bits == 64)
      vector(target.first + 1, lane) = bits >> 32;
  });
}

} // namespace gpusim::gcn
