// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What is done about the faults of libgomp and libomptarget on the host.
// docs/toolchain-faults.md describes each.
#pragma once

#include "entry-abi/workarounds/Workaround.h"

namespace warpstack::workarounds {

inline constexpr Workaround RuntimeTable[] = {
    // In runtime-stubs/adapters/workarounds.
    {"default-device", inGcc(13, 16), Both},
    {"unloaded-controls", inGcc(13, 16), Both},
    {"several-images", inGcc(12, 16), Amdgcn},
    {"failed-copies", inGcc(12, 16), Amdgcn},
    {"locked-exit", inGcc(12, 16), Both},
    {"missing-gpu", butAlsoUpTo(16, inGcc(12, 12)), Both},
    {"host-streams", inGcc(12, 12), Both},
    {"staged-copies", inLlvm(19, 19), Amdgcn},
    {"unsignalled-copies", inLlvm(22, 22), Amdgcn},
    {"generic-processors", inLlvm(19, 19), Amdgcn},
};

using OfRuntime = Named<RuntimeTable>;

/// An adapter serves whichever release of its offload runtime is loaded, so
/// each cure itself tells whether it applies.
inline bool isOnInRuntime(OfRuntime workaround) {
  return !workaround->isSwitchedOff();
}

} // namespace warpstack::workarounds
