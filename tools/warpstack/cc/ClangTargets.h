// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Which devices a Clang command is for, and in which language.
#pragma once

#include "tools/warpstack/cc/Invocation.h"

namespace warpstack {

/// The Clang whose libomptarget the adapter is made for.
constexpr unsigned OpenMpClang = 19;

enum class Language { HostOnly, DeviceOnly, OpenMp, Cuda };

struct ClangTargets {
  Language language = Language::HostOnly;
  bool nvidia = false;
  bool amd = false;
};

/// It is an error to ask for "native" where there is no GPU.
llvm::Expected<ClangTargets> findClangTargets(const Invocation &invocation,
                                              unsigned version);

} // namespace warpstack
