// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Executing a vector instruction: its sources become rows, its function
// computes on those, and the result goes to the active lanes.
#include "core/Rounding.h"
#include "core/WideVectors.h"
#include "gcn/Operation.h"
#include "gcn/Wave.h"

#include <algorithm>
#include <span>

namespace gpusim::gcn {
namespace {

/// Room for a value of up to 64 bits in each lane.
struct alignas(Row) Staged : std::array<uint32_t, 2 * maxLanes> {
  double real(unsigned lane, Format format) const {
    if (format.bits == 32)
      return std::bit_cast<float>((*this)[lane]);
    return std::bit_cast<double>(
        std::array{(*this)[lane], (*this)[maxLanes + lane]});
  }
  void setReal(unsigned lane, Format format, double value) {
    auto words = std::bit_cast<std::array<uint32_t, 2>>(value);
    (*this)[lane] = format.bits == 32
                        ? std::bit_cast<uint32_t>(static_cast<float>(value))
                        : words[0];
    (*this)[maxLanes + lane] = words[1];
  }
};

constexpr auto singleBits = [] {
  std::array<uint32_t, 32> bits{};
  for (unsigned position = 0; position < bits.size(); ++position)
    bits[position] = 1U << position;
  return bits;
}();

uint32_t maskOf(Field field) { return ~0U >> (32 - field.width); }

LaneMask readableLanes(const Permutation &permutation, LaneMask exec) {
  return permutation.readsInactive ? allLanes : exec;
}

LaneMask lanesOf(const Permutation &permutation, LaneMask exec) {
  LaneMask lanes = exec & permutation.enabled;
  LaneMask readable = readableLanes(permutation, exec);
  forEachLane(permutation.readsZero ? 0 : lanes, [&](unsigned lane) {
    int8_t source = permutation.source[lane];
    if (source < 0 || !(readable >> source & 1))
      lanes &= ~laneBit(lane);
  });
  return lanes;
}

void readModified(Wave &wave, const Instruction &instruction,
                  const Operand &source, LaneMask lanes, Staged &values) {
  Format format = source.format;
  bool isWide = format.bits == 64 && !format.isHalf;
  for (unsigned word = 0; word <= unsigned{isWide}; ++word) {
    uint32_t *to = &values[word * maxLanes];
    if (source.kind != Operand::Vector) {
      std::fill_n(to, maxLanes, wave.pair(source) >> 32 * word);
      continue;
    }
    const Row &from = wave.row(source.first + word);
    std::ranges::copy(from, to);
    forEachLane(source.permuted ? lanes : 0, [&](unsigned lane) {
      const Permutation &permutation = *instruction.permutation;
      int8_t other = permutation.source[lane];
      LaneMask readable = readableLanes(permutation, wave.exec());
      to[lane] = other >= 0 && readable >> other & 1 ? from[other] : 0;
    });
  }
  if (auto [position, width] = source.field; width != 32) {
    uint32_t mask = maskOf(source.field);
    uint32_t sign = source.signExtended ? mask / 2 + 1 : 0;
    for (unsigned lane = 0; lane < maxLanes; ++lane)
      values[lane] = ((values[lane] >> position & mask) ^ sign) - sign;
  }
  if (source.absolute || source.negated) {
    uint32_t sign = format.isHalf || format.bits == 16 ? 1U << 15 : 1U << 31;
    uint32_t kept = source.absolute ? ~sign : ~0U;
    uint32_t flipped = source.negated ? sign : 0;
    for (uint32_t &word : std::span(&values[isWide * maxLanes], maxLanes))
      word = (word & kept) ^ flipped;
  }
  if (format.isHalf) {
    std::fill_n(&values[maxLanes], maxLanes, 0);
    forEachLane(lanes, [&](unsigned lane) {
      values.setReal(lane, format, halfFormat.decode(values[lane] & 0xffff));
    });
  }
}

// Bits of the mode register.
constexpr uint32_t writesSubnormalSingles = 1U << 5;
constexpr uint32_t writesOtherSubnormals = 1U << 7;
constexpr uint32_t clampsNan = 1U << 8;
constexpr uint32_t followsIeee = 1U << 9;

/// Applies mul:2 and its like, which only some modes allow, and then clamp.
double adjust(double value, const Instruction &instruction, uint32_t mode) {
  Format format = instruction.operands[0].format;
  uint32_t writesSubnormals = format.bits == 32 && !format.isHalf
                                  ? writesSubnormalSingles
                                  : writesOtherSubnormals;
  if (instruction.scale != 1 && !(mode & (followsIeee | writesSubnormals)))
    value = value == 0 ? 0 : value * instruction.scale;
  if (instruction.clamps && (mode & clampsNan || !std::isnan(value)))
    value = value > 0 ? std::min(value, 1.0) : 0;
  return value;
}

void writeModified(Wave &wave, const Instruction &instruction, LaneMask lanes,
                   Staged &values) {
  const Operand &target = instruction.operands[0];
  Format format = target.format;
  bool adjusts = format.isHalf || instruction.clamps || instruction.scale != 1;
  forEachLane(format.isFloat && adjusts ? lanes : 0, [&](unsigned lane) {
    double value = adjust(values.real(lane, format), instruction, wave.mode);
    if (format.isHalf)
      values[lane] = halfFormat.encodeKeepingNan(value, Rounding::NearestEven);
    else
      values.setReal(lane, format, value);
  });

  auto [position, width] = target.field;
  uint32_t field = maskOf(target.field) << position;
  uint32_t kept = instruction.unused == Instruction::Preserved ? ~field : 0;
  uint32_t sign = instruction.unused == Instruction::SignExtended
                      ? 1U << (position + width - 1)
                      : 0;
  Row &lower = wave.row(target.first);
  forEachLane(lanes, [&](unsigned lane) {
    uint32_t bits = values[lane] << position & field;
    lower[lane] = (lower[lane] & kept) | ((bits ^ sign) - sign);
    if (format.bits == 64 && !format.isHalf)
      wave.row(target.first + 1)[lane] = values[maxLanes + lane];
  });
}

/// Visits only the active lanes, which suits few of them.
struct Sparse {
  static constexpr bool writesAll = false;

  static void spread(uint32_t *row, uint32_t value, LaneMask lanes) {
    forEachLane(lanes, [&](unsigned lane) { row[lane] = value; });
  }
  static void unpack(uint32_t *row, LaneMask mask, LaneMask lanes) {
    forEachLane(lanes, [&](unsigned lane) { row[lane] = mask >> lane & 1; });
  }
  static LaneMask pack(const uint32_t *row, LaneMask lanes) {
    LaneMask mask = 0;
    forEachLane(lanes,
                [&](unsigned lane) { mask |= LaneMask{row[lane]} << lane; });
    return mask;
  }
  static void merge(uint32_t *, const uint32_t *, LaneMask) {}
  static void apply(const LaneFunction &function,
                    const LaneFunction::Rows &rows, LaneMask lanes) {
    function.onSome(rows, lanes);
  }
};

/// Computes in every lane, in loops that the compiler vectorizes.
struct Dense {
  static constexpr bool writesAll = true;

  [[gnu::always_inline]] static void spread(uint32_t *row, uint32_t value,
                                            LaneMask) {
    for (unsigned lane = 0; lane < maxLanes; ++lane)
      row[lane] = value;
  }
  [[gnu::always_inline]] static void unpack(uint32_t *row, LaneMask mask,
                                            LaneMask) {
    for (unsigned half = 0; half < 2; ++half, row += 32, mask >>= 32)
      for (unsigned lane = 0; lane < 32; ++lane)
        row[lane] = (static_cast<uint32_t>(mask) & singleBits[lane]) != 0;
  }
  [[gnu::always_inline]] static LaneMask pack(const uint32_t *row,
                                              LaneMask lanes) {
    uint32_t lower = 0;
    uint32_t upper = 0;
    for (unsigned lane = 0; lane < 32; ++lane) {
      lower |= -row[lane] & singleBits[lane];
      upper |= -row[32 + lane] & singleBits[lane];
    }
    return (LaneMask{upper} << 32 | lower) & lanes;
  }
  [[gnu::always_inline]] static void
  merge(uint32_t *__restrict to, const uint32_t *from, LaneMask lanes) {
    for (unsigned half = 0; half < 2;
         ++half, to += 32, from += 32, lanes >>= 32)
      for (unsigned lane = 0; lane < 32; ++lane) {
        uint32_t taken =
            static_cast<uint32_t>(lanes) & singleBits[lane] ? ~0U : 0;
        to[lane] ^= (to[lane] ^ from[lane]) & taken;
      }
  }
  static void apply(const LaneFunction &function,
                    const LaneFunction::Rows &rows, LaneMask) {
    function.onAll(rows);
  }
};

template <typename Loops>
[[gnu::always_inline]] inline void
compute(Wave &wave, const Instruction &instruction, LaneMask lanes) {
  std::array<Staged, maxOperands> staged;
  LaneFunction::Rows rows;
  for (unsigned i = instruction.destinations; i < instruction.operandCount;
       ++i) {
    const Operand &source = instruction.operands[i];
    uint32_t *values = staged[i].data();
    if (!source.isPlain) {
      if (source.format.bits == 1)
        Loops::unpack(values, wave.pair(source), lanes);
      else
        readModified(wave, instruction, source, lanes, staged[i]);
    } else if (source.kind == Operand::Vector) {
      values = wave.row(source.first).data();
    } else {
      Loops::spread(values, wave.word(source), lanes);
      if (source.format.bits == 64)
        Loops::spread(values + maxLanes, wave.pair(source) >> 32, lanes);
    }
    rows[i] = values;
  }

  const Operand &target = instruction.operands[0];
  bool inPlace =
      target.isPlain && (!Loops::writesAll || lanes == wave.everyLane);
  rows[0] = inPlace ? wave.row(target.first).data() : staged[0].data();
  if (instruction.destinations == 2)
    rows[1] = staged[1].data();
  Loops::apply(instruction.function, rows, lanes);

  if (target.format.bits == 1) {
    wave.setMask(target.first, Loops::pack(rows[0], lanes));
  } else if (!target.isPlain) {
    writeModified(wave, instruction, lanes, staged[0]);
  } else if (!inPlace) {
    for (unsigned word = 0; word < target.count; ++word)
      Loops::merge(wave.row(target.first + word).data(),
                   rows[0] + word * maxLanes, lanes);
  }
  if (instruction.destinations == 2)
    wave.setMask(instruction.operands[1].first, Loops::pack(rows[1], lanes));
}

GPUSIM_WIDE_VECTORS void
computeDense(Wave &wave, const Instruction &instruction, LaneMask lanes) {
  compute<Dense>(wave, instruction, lanes);
}

[[gnu::noinline]] void computeSparse(Wave &wave, const Instruction &instruction,
                                     LaneMask lanes) {
  compute<Sparse>(wave, instruction, lanes);
}

} // namespace

void computeLanes(Wave &wave, const Instruction &instruction) {
  LaneMask lanes = wave.exec();
  if (instruction.permutation) [[unlikely]]
    lanes = lanesOf(*instruction.permutation, lanes);
  constexpr unsigned fewLanes = 4;
  LaneMask beyondFew = lanes;
  for (unsigned dropped = 0; dropped < fewLanes; ++dropped)
    beyondFew &= beyondFew - 1;
  if (beyondFew != 0 && hasWideVectors)
    computeDense(wave, instruction, lanes);
  else
    computeSparse(wave, instruction, lanes);
}

void computeParts(Wave &wave, const Instruction &instruction) {
  const auto &[lower, upper] = *instruction.parts;
  // The upper part must not see the lower one's result.
  Row &target = wave.row(instruction.operands[0].first);
  Row other = target;
  computeLanes(wave, lower);
  std::swap(target, other);
  computeLanes(wave, upper);
  uint32_t mask = maskOf(lower.operands[0].field);
  for (unsigned lane = 0; lane < maxLanes; ++lane)
    target[lane] = (target[lane] & ~mask) | (other[lane] & mask);
}

} // namespace gpusim::gcn
