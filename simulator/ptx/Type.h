// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace gpusim::ptx {

struct Type {
  enum Kind : uint8_t { Bits, Unsigned, Signed, Float, BFloat, Predicate };

  Kind kind = Bits;
  uint8_t bits = 0;
  /// Two values of half the width each.
  bool packed = false;

  /// Takes a name without its dot, such as "u32".
  static std::optional<Type> parse(std::string_view name);

  unsigned bytes() const { return bits / 8; }
  bool isInteger() const { return kind <= Signed && !packed; }
  bool isSigned() const { return kind == Signed; }
  bool isFloat() const { return kind == Float || kind == BFloat; }
  bool isHalf() const { return isFloat() && element().bits == 16; }
  Type element() const { return packed ? withBits(bits / 2) : *this; }
  Type withBits(unsigned width) const {
    return {kind, static_cast<uint8_t>(width)};
  }
  bool operator==(const Type &) const = default;
};

constexpr Type pred{Type::Predicate, 1};
constexpr Type b32{Type::Bits, 32};
constexpr Type u32{Type::Unsigned, 32};
constexpr Type u64{Type::Unsigned, 64};
constexpr Type f32{Type::Float, 32};
constexpr Type f64{Type::Float, 64};

enum class Space : uint8_t { Generic, Global, Const, Shared, Local, Param };

/// Takes a name without its dot, such as "shared".
std::optional<Space> parseSpace(std::string_view name);

} // namespace gpusim::ptx
