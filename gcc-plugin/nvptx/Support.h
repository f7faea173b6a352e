// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What an image has once: the shared words, and the functions that report.
#pragma once

#include "gcc-plugin/core/Options.h"

namespace warpstack::gcc::nvptx {

/// These two take the bytes that are missing, and the site.
constexpr char OverflowSymbol[] = "__warpstack_stack_overflow";
constexpr char HardwareOverflowSymbol[] = "__warpstack_hardware_overflow";
/// Takes the bytes a warp and, in version 2, the launch block. It returns only
/// if the kernel can run with them.
constexpr char VerifyLaunchSymbol[] = "__warpstack_verify_launch";

std::string declareFunction(const char *linkage, const char *name,
                            const std::string &parameters);
/// The body may use a few registers, such as %word, %count and %p.
std::string defineFunction(const char *name, const std::string &parameters,
                           const std::string &body);

/// The definitions, or for a library the declarations.
std::string writeSupport(const Options &options);

} // namespace warpstack::gcc::nvptx
