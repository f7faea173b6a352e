// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Makes instruction handlers out of functions on scalars.
#pragma once

#include "core/WideVectors.h"
#include "ptx/Warp.h"

#include <type_traits>
#include <utility>

namespace gpusim::ptx {

template <typename T>
T fromBits(uint64_t bits) {
  if constexpr (std::is_same_v<T, bool>)
    return bits & 1;
  else if constexpr (std::is_same_v<T, float>)
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  else if constexpr (std::is_same_v<T, double>)
    return std::bit_cast<double>(bits);
  else
    return static_cast<T>(bits);
}

/// Integers are extended according to their sign. A single-precision NaN
/// becomes the canonical one, as on hardware.
template <typename T>
uint64_t toBits(T value) {
  if constexpr (std::is_same_v<T, float>)
    return __builtin_isnan(value) ? 0x7fffffff : std::bit_cast<uint32_t>(value);
  else if constexpr (std::is_same_v<T, double>)
    return std::bit_cast<uint64_t>(value);
  else
    return static_cast<uint64_t>(value);
}

/// Groups lanes by their value, and visits each value with its lanes.
template <typename T, typename Visitor>
void forEachValue(const Row &values, LaneMask lanes, Visitor visit) {
  while (lanes != 0) {
    auto value = static_cast<T>(values[firstLane(lanes)]);
    T differences = 0;
    forEachLane(lanes,
                [&](unsigned lane) { differences |= values[lane] ^ value; });
    LaneMask group = lanes;
    if (differences != 0)
      forEachLane(lanes, [&](unsigned lane) {
        if (static_cast<T>(values[lane]) != value)
          group &= ~laneBit(lane);
      });
    lanes &= ~group;
    visit(value, group);
  }
}

template <typename T, typename Visitor>
void forEachValue(Warp &warp, const Instruction &instruction, unsigned operand,
                  LaneMask lanes, Visitor visit) {
  const Value &value = warp.value(instruction, operand);
  if (value.isUniform())
    visit(static_cast<T>(value.scalar()), lanes);
  else
    forEachValue<T>(warp.read(instruction, operand), lanes, visit);
}

namespace detail {

template <typename Operation, typename Signature>
struct Lanewise;

template <typename Operation, typename Result, typename... Sources>
struct Lanewise<Operation, Result (Operation::*)(Sources...) const> {
  static void execute(Warp &warp, const Instruction &instruction,
                      LaneMask lanes) {
    apply(warp, instruction, lanes, std::index_sequence_for<Sources...>());
  }

  template <size_t... Index>
  static void apply(Warp &warp, const Instruction &instruction, LaneMask lanes,
                    std::index_sequence<Index...>) {
    const Value *values[] = {&warp.value(instruction, Index + 1)...};
    if ((values[Index]->isUniform() && ...))
      return warp.assign(
          instruction, 0, lanes,
          toBits(Operation()(fromBits<Sources>(values[Index]->scalar())...)));

    const uint64_t *sources[] = {warp.read(instruction, Index + 1).data()...};
    uint64_t *result = warp.write(instruction, 0, lanes).data();
    if (lanes == allLanes && hasWideVectors)
      return applyToAll(result, sources[Index]...);
    for (; lanes != 0; lanes &= lanes - 1) {
      unsigned lane = firstLane(lanes);
      result[lane] =
          toBits(Operation()(fromBits<Sources>(sources[Index][lane])...));
    }
  }

  template <typename... Bits>
  GPUSIM_WIDE_VECTORS static void applyToAll(uint64_t *result,
                                             const Bits *...sources) {
    // The result may be a source too, but no lane touches another's column.
    GPUSIM_INDEPENDENT
    for (size_t lane = 0; lane < warpSize; ++lane)
      result[lane] = toBits(Operation()(fromBits<Sources>(sources[lane])...));
  }
};

} // namespace detail

/// A handler that applies a lambda with no captures in each lane. The lambda's
/// parameter types say how the source rows are read.
template <typename Operation>
constexpr Handler lanewise(Operation) {
  return detail::Lanewise<Operation, decltype(&Operation::operator())>::execute;
}

template <typename T>
struct Tag {};
template <typename T>
constexpr Tag<T> tag;

// Each of these calls `make` with a tag for the C++ type that matches `type`,
// and returns null if there is none.

template <typename Maker>
Handler forFloat(Type type, Maker make) {
  return type == f32   ? make(tag<float>)
         : type == f64 ? make(tag<double>)
                       : nullptr;
}

/// Integers of 32 or 64 bits.
template <typename Maker>
Handler forWord(Type type, Maker make) {
  if (!type.isInteger() || type.bits < 32)
    return nullptr;
  if (type.bits == 32)
    return type.isSigned() ? make(tag<int32_t>) : make(tag<uint32_t>);
  return type.isSigned() ? make(tag<int64_t>) : make(tag<uint64_t>);
}

/// Integers of 16 bits or more, which are those that arithmetic takes.
template <typename Maker>
Handler forInteger(Type type, Maker make) {
  if (type.isInteger() && type.bits == 16)
    return type.isSigned() ? make(tag<int16_t>) : make(tag<uint16_t>);
  return forWord(type, make);
}

/// Any type, by width and sign alone.
template <typename Maker>
Handler forStorage(Type type, Maker make) {
  if (type.bits == 8)
    return type.isSigned() ? make(tag<int8_t>) : make(tag<uint8_t>);
  return forInteger(type.isSigned() ? type : u64.withBits(type.bits), make);
}

template <typename T>
constexpr unsigned bitsOf = 8 * sizeof(T);

} // namespace gpusim::ptx
