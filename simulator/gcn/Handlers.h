// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Makes operations out of lambdas with no captures. The parameter types say how
// the sources are read, and the result type how the destination is written.
#pragma once

#include "core/WideVectors.h"
#include "gcn/Arithmetic.h"
#include "gcn/Operation.h"
#include "gcn/Wave.h"

#include <span>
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

template <typename T>
T laneOf(const uint32_t *row, size_t lane) {
  if constexpr (sizeof(T) == 8)
    return fromBits<T>(uint64_t{row[maxLanes + lane]} << 32 | row[lane]);
  else if constexpr (std::is_same_v<T, float>)
    return std::bit_cast<float>(row[lane]);
  else
    return static_cast<T>(row[lane]);
}

template <typename T>
void setLane(uint32_t *row, size_t lane, T value) {
  row[lane] = toBits(value);
  if constexpr (sizeof(T) == 8)
    row[maxLanes + lane] = toBits(value) >> 32;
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

template <typename T>
T valueOf(T result) {
  return result;
}
template <typename T>
T valueOf(Flagged<T> result) {
  return result.value;
}

template <typename Lambda, typename Signature = decltype(&Lambda::operator())>
struct Handlers;

template <typename Lambda, typename Result, typename... Sources>
struct Handlers<Lambda, Result (Lambda::*)(Sources...) const> {
  using Value = decltype(valueOf(Result()));
  using Indices = std::index_sequence_for<Sources...>;
  using Rows = LaneFunction::Rows;
  static constexpr unsigned vectorDestinations = isFlagged<Result> ? 2 : 1;
  static constexpr unsigned scalarDestinations = !std::is_same_v<Result, bool>;

  template <size_t... Index>
  [[gnu::always_inline]] static void onLane(const Rows &rows, size_t lane,
                                            std::index_sequence<Index...>) {
    Result result =
        Lambda()(laneOf<Sources>(rows[vectorDestinations + Index], lane)...);
    setLane(rows[0], lane, valueOf(result));
    if constexpr (isFlagged<Result>)
      setLane(rows[1], lane, result.flag);
  }
  static void onSome(const Rows &rows, LaneMask lanes) {
    for (; lanes != 0; lanes &= lanes - 1)
      onLane(rows, std::countr_zero(lanes), Indices());
  }
  GPUSIM_WIDE_VECTORS static void onAll(const Rows &rows) {
    // The result may be a source too, but no lane touches another's column.
    GPUSIM_INDEPENDENT
    for (size_t lane = 0; lane < maxLanes; ++lane)
      onLane(rows, lane, Indices());
  }

  /// A `bool` source is the condition code, and a `bool` result sets it.
  template <size_t... Index>
  static void onScalars(Wave &wave, const Instruction &instruction,
                        std::index_sequence<Index...>) {
    const Operand *sources = &instruction.operands[scalarDestinations];
    Result result = Lambda()(fromBits<Sources>(
        std::is_same_v<Sources, bool> ? wave.scalars[Scc]
        : sizeof(Sources) == 8        ? wave.pair(sources[Index])
                                      : wave.word(sources[Index]))...);
    unsigned target = scalarDestinations ? instruction.operands[0].first : +Scc;
    if constexpr (sizeof(Value) == 8)
      wave.setPair(target, valueOf(result));
    else
      wave.scalars[target] = valueOf(result);
    if constexpr (isFlagged<Result>)
      wave.scalars[Scc] = result.flag;
  }
  static void scalar(Wave &wave, const Instruction &instruction) {
    onScalars(wave, instruction, Indices());
  }

  static constexpr std::array<Format, maxOperands>
  formats(unsigned destinations) {
    std::array<Format, maxOperands> all{formatOf<Value>, formatOf<bool>};
    ((all[destinations++] = formatOf<Sources>), ...);
    return all;
  }
};

} // namespace detail

template <typename Lambda>
const Operation &vectorOperation(Lambda) {
  using Made = detail::Handlers<Lambda>;
  static constexpr Operation operation{
      .execute = computeLanes,
      .destinations = Made::vectorDestinations,
      .function = {Made::onSome, Made::onAll},
      .formats = Made::formats(Made::vectorDestinations)};
  return operation;
}

template <typename Lambda>
const Operation &scalarOperation(Lambda) {
  using Made = detail::Handlers<Lambda>;
  static constexpr Operation operation{
      .execute = Made::scalar,
      .destinations = Made::scalarDestinations,
      .formats = Made::formats(Made::scalarDestinations)};
  return operation;
}

/// An operation whose result s_waitcnt must wait for.
inline Operation deferred(Handler execute, unsigned destinations,
                          unsigned variant = 0) {
  return {.execute = execute,
          .destinations = destinations,
          .variant = variant,
          .isDeferred = true};
}

/// Makes a v_cmp the v_cmpx that writes EXEC too.
inline Operation alsoWritingExec(Operation compare) {
  compare.execute = [](Wave &wave, const Instruction &instruction) {
    computeLanes(wave, instruction);
    wave.setPair(Exec, wave.pair(instruction.operands[0]));
  };
  return compare;
}

/// Adds v_cmp and v_cmpx.
template <typename T>
void addComparisons(OperationTable &table, const std::string &type,
                    std::span<const char *const> names) {
  Operation compare = vectorOperation([](T a, T b, uint32_t relations) {
                        return (relationOf(a, b) & relations) != 0;
                      }).with(Operation::TakesVariant);
  for (std::string name : names) {
    name.append("_").append(type);
    table["v_cmp_" + name] = compare;
    table["v_cmpx_" + name] = alsoWritingExec(compare);
    ++compare.variant;
  }
}

} // namespace gpusim::gcn
