// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// When GCC moves a value's bits between modes, it takes the instruction's type
// from one and the register from the other. PTX refuses many such pairs.
#pragma once

#include <string>
#include <string_view>

namespace warpstack::gcc::nvptx {

/// A function's PTX, with types that suit the registers in each load, store and
/// move. Inline assembly stays as it is.
std::string repairMoveTypes(std::string_view assembly);

} // namespace warpstack::gcc::nvptx
