// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What is done about the faults of libgomp and libomptarget on the host.
// docs/toolchain-faults.md describes each.
#pragma once

#include "entry-abi/workarounds/Workaround.h"

namespace warpstack::workarounds {

inline constexpr Workaround RuntimeTable[] = {
    // In runtime-stubs/adapters/workarounds.
    {"several-images", Gcc12, Amdgcn}, {"failed-copies", Gcc12, Amdgcn},
    {"locked-exit", Gcc12, Both},      {"missing-gpu", Gcc12, Both},
    {"host-streams", Gcc12, Both},     {"staged-copies", Llvm19, Amdgcn},
};

using OfRuntime = Named<RuntimeTable>;

/// The adapters serve one release of each offload runtime, and each piece of
/// code one target.
inline bool isOnInRuntime(OfRuntime workaround) {
  return !workaround->isSwitchedOff();
}

} // namespace warpstack::workarounds
