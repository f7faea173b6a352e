// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Which images a device runs, and which of them it runs best.
#pragma once

#include <optional>
#include <string_view>

namespace warpstack::package {

/// Higher is better: machine code for the device itself, then compatible
/// machine code, then PTX, and within each the newest architecture.
using Rank = unsigned;

/// These give nothing if the device cannot run the image.
std::optional<Rank> rankMachineCode(std::string_view image,
                                    std::string_view device);
std::optional<Rank> rankPtx(std::string_view image, std::string_view device);

} // namespace warpstack::package
