// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What is done about the faults of Clang, LLVM and OpenMP's device runtime.
// docs/toolchain-faults.md describes each.
#pragma once

#include "entry-abi/workarounds/Workaround.h"

namespace warpstack::workarounds {

inline constexpr Workaround LlvmTable[] = {
    // In passes/clang.
    {"variable-reductions", Llvm19, Both},
    {"debugged-arrays", Llvm19, Both},
    {"shared-alignments", Llvm19, Both},

    // In passes/workarounds.
    {"region-names", Llvm19, Both},
    {"nowait-copies", Llvm19, Both},
    {"dynamic-schedules", Llvm19, Both},
    {"small-teams", Llvm19, Both},
    {"unread-structures", Llvm19, Nvptx},
    {"impossible-calls", Llvm19, Nvptx},
    {"stale-annotations", Llvm19, Nvptx},
    {"narrow-divisions", Llvm19To22, Amdgcn,
     "https://github.com/llvm/llvm-project/pull/204469"},
    {"group-null", Llvm19, Amdgcn},
    {"unplaced-variables", Llvm19To22, Amdgcn},
    {"orphaned-functions", Llvm19, Amdgcn},
    {"calls-after-traps", Llvm22, Amdgcn,
     "https://github.com/llvm/llvm-project/pull/174774"},
    {"hoisted-values", Llvm22, Amdgcn,
     "https://github.com/llvm/llvm-project/pull/183792"},
    {"loop-latches", Llvm19To22, Amdgcn},
    {"inner-conditions", Llvm19, Amdgcn},
    {"lone-phis", Llvm19AndPerhaps22, Amdgcn},
    {"memory-clauses", Llvm19AndPerhaps22, Amdgcn},
    {"scalar-spills", Llvm19, Amdgcn},
    {"scalar-splitting", Llvm19, Amdgcn,
     "https://github.com/llvm/llvm-project/pull/117544"},
    {"fast-allocator", Llvm19To22, Amdgcn},
    {"allocation-across-calls", Llvm19, Amdgcn},

    // Flags, in tools/warpstack/cc.
    {"newer-cubins", Llvm19, Nvptx},
    {"unused-runtime", Llvm19, Nvptx},
    {"unoptimized-link", Llvm19, Amdgcn},
    {"archived-regions", Llvm19, Both},
    {"collected-entries", Llvm19, Both},
};

using OfLlvm = Named<LlvmTable>;

} // namespace warpstack::workarounds
