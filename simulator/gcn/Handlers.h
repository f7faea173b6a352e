// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Makes operations out of lambdas with no captures. The parameter types say how
// the sources are read, and the result type how the destination is written.
#pragma once

#include "gcn/Decoder.h"
#include "gcn/Wave.h"

#include <type_traits>
#include <utility>

namespace gpusim::gcn {

template <typename T>
constexpr Format formatOf{std::is_same_v<T, bool> ? 1 : 8 * sizeof(T),
                          std::is_floating_point_v<T>, std::is_signed_v<T>};

template <typename T>
using BitsOf = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

template <typename T>
T fromBits(uint64_t bits) {
  if constexpr (std::is_floating_point_v<T>)
    return std::bit_cast<T>(static_cast<BitsOf<T>>(bits));
  else
    return static_cast<T>(bits);
}

/// A 16-bit result clears the upper half of its register.
template <typename T>
uint64_t toBits(T value) {
  if constexpr (std::is_floating_point_v<T>)
    return std::bit_cast<BitsOf<T>>(value);
  else
    return sizeof(T) == 2 ? static_cast<uint16_t>(value)
                          : static_cast<uint64_t>(value);
}

/// A result, and a flag: a lane's carry, or the scalar condition code.
template <typename T>
struct Flagged {
  T value;
  bool flag;
};

namespace detail {

template <typename T>
constexpr bool isFlagged = false;
template <typename T>
constexpr bool isFlagged<Flagged<T>> = true;

template <typename Lambda, typename Signature = decltype(&Lambda::operator())>
struct Handlers;

template <typename Lambda, typename Result, typename... Sources>
struct Handlers<Lambda, Result (Lambda::*)(Sources...) const> {
  static constexpr unsigned vectorDestinations = isFlagged<Result> ? 2 : 1;
  static constexpr unsigned scalarDestinations = !std::is_same_v<Result, bool>;
  using Indices = std::index_sequence_for<Sources...>;

  template <size_t... Index>
  static void onLanes(Wave &wave, const Instruction &instruction,
                      std::index_sequence<Index...>) {
    LaneMask lanes = wave.lanesOf(instruction);
    std::array<Row, sizeof...(Sources)> rows;
    (wave.fetch(instruction, vectorDestinations + Index, formatOf<Sources>,
                lanes, rows[Index]),
     ...);
    forEachLane(lanes, [&](unsigned lane) {
      Result result = Lambda()(fromBits<Sources>(rows[Index][lane])...);
      if constexpr (isFlagged<Result>) {
        rows[0][lane] = toBits(result.value);
        rows[1][lane] = result.flag;
      } else {
        rows[0][lane] = toBits(result);
      }
    });
    if constexpr (isFlagged<Result>) {
      wave.commit(instruction, 0, formatOf<decltype(Result::value)>, lanes,
                  rows[0]);
      wave.commit(instruction, 1, formatOf<bool>, lanes, rows[1]);
    } else {
      wave.commit(instruction, 0, formatOf<Result>, lanes, rows[0]);
    }
  }
  static void vector(Wave &wave, const Instruction &instruction) {
    onLanes(wave, instruction, Indices());
  }

  /// A `bool` source is the condition code, and a `bool` result sets it.
  template <size_t... Index>
  static void onScalars(Wave &wave, const Instruction &instruction,
                        std::index_sequence<Index...>) {
    const std::vector<Operand> &operands = instruction.operands;
    Result result = Lambda()(fromBits<Sources>(
        std::is_same_v<Sources, bool>
            ? wave.scalars[Scc]
            : wave.readScalar(operands[scalarDestinations + Index],
                              formatOf<Sources>))...);
    if constexpr (isFlagged<Result>) {
      wave.writeScalar(operands[0], result.value);
      wave.scalars[Scc] = result.flag;
    } else if constexpr (std::is_same_v<Result, bool>) {
      wave.scalars[Scc] = result;
    } else {
      wave.writeScalar(operands[0], result);
    }
  }
  static void scalar(Wave &wave, const Instruction &instruction) {
    onScalars(wave, instruction, Indices());
  }
};

} // namespace detail

template <typename Lambda>
Operation vectorOperation(Lambda,
                          Operation::Rewrite rewrite = Operation::None) {
  using Made = detail::Handlers<Lambda>;
  return {Made::vector, Made::vectorDestinations, 0, rewrite};
}

template <typename Lambda>
Operation scalarOperation(Lambda,
                          Operation::Rewrite rewrite = Operation::None) {
  using Made = detail::Handlers<Lambda>;
  return {Made::scalar, Made::scalarDestinations, 0, rewrite};
}

/// A comparison is the set of these relations for which it is true.
template <typename T>
unsigned relationOf(T a, T b) {
  return a < b ? 1 : a == b ? 2 : a > b ? 4 : 8;
}

template <typename T>
void compareLanes(Wave &wave, const Instruction &instruction) {
  LaneMask lanes = wave.exec();
  std::array<Row, 2> rows;
  wave.fetch(instruction, 1, formatOf<T>, lanes, rows[0]);
  wave.fetch(instruction, 2, formatOf<T>, lanes, rows[1]);
  LaneMask mask = 0;
  forEachLane(lanes, [&](unsigned lane) {
    unsigned relation =
        relationOf(fromBits<T>(rows[0][lane]), fromBits<T>(rows[1][lane]));
    mask |= LaneMask{(relation & instruction.variant) != 0} << lane;
  });
  wave.writeScalar(instruction.operands[0], mask);
  if (instruction.variant & 16)
    wave.setPair(Exec, mask);
}

/// Adds v_cmp and v_cmpx. Each name's position is its set of relations.
template <typename T>
void addComparisons(OperationTable &table, const std::string &type,
                    std::initializer_list<const char *> names) {
  unsigned relations = 0;
  for (std::string name : names) {
    name.append("_").append(type);
    table["v_cmp_" + name] = {compareLanes<T>, 1, relations};
    table["v_cmpx_" + name] = {compareLanes<T>, 1, relations | 16};
    ++relations;
  }
}

template <typename T>
T reverseBits(T value) {
  T reversed = 0;
  for (unsigned bit = 0; bit < 8 * sizeof(T); ++bit, value >>= 1)
    reversed = reversed << 1 | (value & 1);
  return reversed;
}

/// The position of the first set bit from either end, or -1.
template <typename T>
int32_t lowestBit(T value) {
  return value ? std::countr_zero(value) : -1;
}
template <typename T>
int32_t highestBit(T value) {
  return value ? std::countl_zero(value) : -1;
}

/// Extends the field according to T's sign.
template <typename T>
T extractField(T value, unsigned position, unsigned width) {
  constexpr unsigned bits = 8 * sizeof(T);
  value >>= position % bits;
  if (width == 0 || width >= bits)
    return width == 0 ? 0 : value;
  return static_cast<T>(static_cast<uint64_t>(value) << (bits - width)) >>
         (bits - width);
}

} // namespace gpusim::gcn
