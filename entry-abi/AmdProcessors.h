// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The AMD processors that GCC compiles for. Its code objects name theirs only
// by a number in the ELF header's flags.
#pragma once

#include <cstdint>
#include <string_view>

namespace warpstack::abi {

struct AmdProcessor {
  uint8_t number;
  std::string_view name;
  /// The generic target whose code it also runs, if there is one.
  std::string_view generic = {};
};

inline constexpr AmdProcessor AmdProcessors[] = {
    {0x2a, "gfx803"},
    {0x2c, "gfx900", "gfx9-generic"},
    {0x2d, "gfx902", "gfx9-generic"},
    {0x2e, "gfx904", "gfx9-generic"},
    {0x2f, "gfx906", "gfx9-generic"},
    {0x30, "gfx908"},
    {0x31, "gfx909", "gfx9-generic"},
    {0x3f, "gfx90a"},
    {0x32, "gfx90c", "gfx9-generic"},
    {0x4c, "gfx942", "gfx9-4-generic"},
    {0x4f, "gfx950", "gfx9-4-generic"},
    {0x36, "gfx1030", "gfx10-3-generic"},
    {0x37, "gfx1031", "gfx10-3-generic"},
    {0x38, "gfx1032", "gfx10-3-generic"},
    {0x39, "gfx1033", "gfx10-3-generic"},
    {0x3e, "gfx1034", "gfx10-3-generic"},
    {0x3d, "gfx1035", "gfx10-3-generic"},
    {0x45, "gfx1036", "gfx10-3-generic"},
    {0x41, "gfx1100", "gfx11-generic"},
    {0x46, "gfx1101", "gfx11-generic"},
    {0x47, "gfx1102", "gfx11-generic"},
    {0x44, "gfx1103", "gfx11-generic"},
    {0x43, "gfx1150", "gfx11-generic"},
    {0x4a, "gfx1151", "gfx11-generic"},
    {0x55, "gfx1152", "gfx11-generic"},
    {0x58, "gfx1153", "gfx11-generic"},
    {0x51, "gfx9-generic"},
    {0x5f, "gfx9-4-generic"},
    {0x53, "gfx10-3-generic"},
    {0x54, "gfx11-generic"},
};

/// Empty if the number is unknown.
constexpr std::string_view amdProcessorOf(uint32_t elfFlags) {
  for (const AmdProcessor &processor : AmdProcessors)
    if (processor.number == (elfFlags & 0xff))
      return processor.name;
  return {};
}

/// Empty if there is none.
constexpr std::string_view genericTargetOf(std::string_view name) {
  for (const AmdProcessor &processor : AmdProcessors)
    if (processor.name == name)
      return processor.generic;
  return {};
}

} // namespace warpstack::abi
