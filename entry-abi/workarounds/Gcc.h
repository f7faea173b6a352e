// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What is done about the faults of GCC and of its device libraries.
// docs/toolchain-faults.md describes each.
#pragma once

#include "entry-abi/workarounds/Workaround.h"

namespace warpstack::workarounds {

inline constexpr Workaround GccTable[] = {
    // In gcc-plugin/workarounds.
    {"aliases", Gcc12, Nvptx},
    {"named-results", Gcc12, Both},
    {"exception-paths", Gcc12, Both},
    {"stack-protector", Gcc12, Both},
    {"empty-classes", Gcc12, Both},
    {"argument-lists", Gcc12, Both},
    {"alloca-sizes", Gcc12, Both},
    {"lowered-alignments", Gcc12, Both},
    {"large-alignments", Gcc12, Nvptx},
    {"small-structures", Gcc12, Nvptx},
    {"move-types", Gcc12, Nvptx},
    {"fortran-declarations", Gcc12, Nvptx},
    {"fortran-locations", Gcc12, Both},
    {"task-barriers", Gcc12, Both},
    {"nested-regions", Gcc12, Both},
    {"ordered-loops", Gcc12, Amdgcn},
    {"exit-status", Gcc12, Nvptx, "https://gcc.gnu.org/PR85463"},

    // In gcc-plugin/workarounds/simd.
    {"simd-alignments", Gcc12, Both},
    {"lane-choice", Gcc12, Nvptx},
    {"lane-counters", Gcc12, Nvptx},
    {"lane-variables", Gcc12, Nvptx},
    {"lane-allocas", Gcc12, Nvptx},
    {"lane-results", Gcc12, Nvptx},

    // Flags, in tools/warpstack/cc.
    {"ptx-verification", Gcc12, Nvptx},
    {"position-independence", Gcc12, Nvptx},
    {"control-flow-protection", Gcc12, Both},
    {"text-relocations", Gcc12, Both},
    {"collected-tables", Gcc12, Both},
    {"word-reads", Gcc12, Nvptx},
};

using OfGcc = Named<GccTable>;

} // namespace warpstack::workarounds
