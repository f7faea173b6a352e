// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What is done about the faults of GCC and of its device libraries.
// docs/toolchain-faults.md describes each.
#pragma once

#include "entry-abi/workarounds/Workaround.h"

namespace warpstack::workarounds {

inline constexpr Workaround GccTable[] = {
    // In gcc-plugin/workarounds.
    {"aliases", inGcc(12, 16), Nvptx},
    {"named-results", inGcc(12, 16), Both},
    {"exception-paths", inGcc(12, 16), Both},
    {"stack-protector", inGcc(12, 16), Both},
    {"empty-classes", inGcc(12, 16), Both},
    {"argument-lists", inGcc(12, 16), Both},
    {"alloca-sizes", inGcc(12, 16), Both},
    {"lowered-alignments", inGcc(12, 16), Both},
    {"large-alignments", inGcc(12, 16), Nvptx},
    {"small-structures", inGcc(12, 16), Nvptx},
    {"move-types", inGcc(12, 16), Nvptx},
    {"fortran-declarations", inGcc(12, 16), Nvptx},
    {"fortran-locations", inGcc(12, 16), Both},
    {"task-barriers", inGcc(12, 12), Both},
    {"nested-regions", inGcc(12, 16), Both},
    {"ordered-loops", inGcc(12, 12), Amdgcn},
    {"exit-status", inGcc(12, 16), Nvptx, "https://gcc.gnu.org/PR85463"},

    // In gcc-plugin/workarounds/simd.
    {"simd-alignments", inGcc(12, 16), Both},
    {"lane-choice", inGcc(12, 16), Nvptx},
    {"lane-counters", inGcc(12, 16), Nvptx},
    {"lane-variables", inGcc(12, 16), Nvptx},
    {"lane-allocas", inGcc(12, 16), Nvptx},
    {"lane-results", inGcc(12, 16), Nvptx},

    // Flags, in tools/warpstack/cc.
    {"oldest-processor", inGcc(13, 14), Nvptx},
    {"ptx-verification", inGcc(12, 16), Nvptx},
    {"position-independence", inGcc(12, 12), Nvptx},
    {"control-flow-protection", inGcc(12, 16), Both},
    {"text-relocations", inGcc(12, 12), Both},
    {"collected-tables", inGcc(12, 16), Both},
    {"word-reads", inGcc(12, 16), Nvptx},
};

using OfGcc = Named<GccTable>;

} // namespace warpstack::workarounds
