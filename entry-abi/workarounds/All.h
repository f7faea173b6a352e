// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The three tables together, for checking the switch and for listing them.
#pragma once

#include "entry-abi/workarounds/Gcc.h"
#include "entry-abi/workarounds/Llvm.h"
#include "entry-abi/workarounds/Runtime.h"

#include <optional>
#include <string>

namespace warpstack::workarounds {

inline constexpr std::span<const Workaround> Tables[] = {GccTable, LlvmTable,
                                                         RuntimeTable};

/// What is wrong with the switch's value, if anything is.
inline std::optional<std::string> checkSwitch() {
  for (std::string_view name : switchedOffNames())
    if (std::ranges::none_of(Tables, [&](std::span<const Workaround> table) {
          return std::ranges::count(table, name, &Workaround::name) != 0;
        }))
      return SwitchVariable + std::string(": no workaround is called '") +
             std::string(name) + "'; `warpstack workarounds` lists them";
  return std::nullopt;
}

} // namespace warpstack::workarounds
