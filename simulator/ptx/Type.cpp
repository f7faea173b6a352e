// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "ptx/Type.h"

#include <unordered_map>

namespace gpusim::ptx {
namespace {

template <typename T>
using Table = std::unordered_map<std::string_view, T>;

template <typename T>
std::optional<T> lookUp(const Table<T> &table, std::string_view name) {
  auto found = table.find(name);
  return found == table.end() ? std::nullopt : std::optional(found->second);
}

} // namespace

// The tables are never destroyed: kernels may run while the process exits.

std::optional<Type> Type::parse(std::string_view name) {
  static const auto &types = *new Table<Type>{{"b8", {Bits, 8}},
                                              {"b16", {Bits, 16}},
                                              {"b32", {Bits, 32}},
                                              {"b64", {Bits, 64}},
                                              {"u8", {Unsigned, 8}},
                                              {"u16", {Unsigned, 16}},
                                              {"u32", u32},
                                              {"u64", u64},
                                              {"s8", {Signed, 8}},
                                              {"s16", {Signed, 16}},
                                              {"s32", {Signed, 32}},
                                              {"s64", {Signed, 64}},
                                              {"f16", {Float, 16}},
                                              {"f16x2", {Float, 32, true}},
                                              {"bf16", {BFloat, 16}},
                                              {"bf16x2", {BFloat, 32, true}},
                                              {"u16x2", {Unsigned, 32, true}},
                                              {"s16x2", {Signed, 32, true}},
                                              {"f32", f32},
                                              {"f64", f64},
                                              {"pred", pred},
                                              {"b128", {Bits, 128}}};
  return lookUp(types, name);
}

std::optional<Space> parseSpace(std::string_view name) {
  static const auto &spaces = *new Table<Space>{
      {"global", Space::Global},      {"const", Space::Const},
      {"shared", Space::Shared},      {"shared::cta", Space::Shared},
      {"local", Space::Local},        {"param", Space::Param},
      {"param::entry", Space::Param}, {"param::func", Space::Param}};
  return lookUp(spaces, name);
}

} // namespace gpusim::ptx
