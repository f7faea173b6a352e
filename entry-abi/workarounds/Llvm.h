// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What is done about the faults of Clang, LLVM and OpenMP's device runtime.
// docs/toolchain-faults.md describes each.
#pragma once

#include "entry-abi/workarounds/Workaround.h"

namespace warpstack::workarounds {

inline constexpr Workaround LlvmTable[] = {
    // In passes/clang.
    {"variable-reductions", inLlvm(19, 22), Both},
    {"replaced-variables", inLlvm(19, 22), Both},
    {"feature-macros", inLlvm(19, 22), Amdgcn},
    {"debugged-arrays", inLlvm(19, 22), Both},
    {"shared-alignments", inLlvm(19, 22), Both},

    // In passes/workarounds.
    {"stray-locations", inLlvm(21, 21), Both},
    {"region-names", inLlvm(19, 22), Both},
    {"nowait-copies", inLlvm(19, 22), Both},
    {"dynamic-schedules", inLlvm(19, 22), Both},
    {"small-teams", inLlvm(19, 22), Both},
    {"partial-teams", inLlvm(19, 22), Both},
    {"serial-regions", inLlvm(19, 22), Both},
    {"tasks", inLlvm(19, 22), Both},
    {"locks", inLlvm(19, 22), Both},
    {"recursive-regions", inLlvm(19, 22), Amdgcn},
    {"local-atomics", inLlvm(19, 22), Both},
    {"recursive-functions", inLlvm(19, 22), Both},
    {"store-forwarding", inLlvm(19, 22), Both},
    {"argument-memory", inLlvm(19, 22), Both},
    {"moved-allocations", inLlvm(19, 22), Both},
    {"guarded-stores", inLlvm(19, 22), Both},
    {"kernel-ends", inLlvm(19, 22), Nvptx},
    {"atomic-updates", inLlvm(19, 22), Nvptx},
    {"fences", inLlvm(19, 19), Nvptx},
    {"copied-structures", inLlvm(21, 22), Nvptx},
    {"unread-structures", inLlvm(19, 22), Nvptx},
    {"variable-aliases", inLlvm(19, 22), Nvptx},
    {"wide-conversions", inLlvm(19, 22), Nvptx},
    {"impossible-calls", inLlvm(19, 19), Nvptx},
    {"stale-annotations", inLlvm(19, 19), Nvptx},
    {"narrow-divisions", inLlvm(19, 22), Amdgcn,
     "https://github.com/llvm/llvm-project/pull/204469"},
    {"vector-casts", inLlvm(19, 19), Amdgcn},
    {"group-null", inLlvm(19, 19), Amdgcn},
    {"unplaced-variables", inLlvm(19, 22), Amdgcn},
    {"orphaned-functions", inLlvm(19, 19), Amdgcn},
    {"calls-after-traps", inLlvm(22, 22), Amdgcn,
     "https://github.com/llvm/llvm-project/pull/174774"},
    {"hoisted-values", inLlvm(22, 22), Amdgcn,
     "https://github.com/llvm/llvm-project/pull/183792"},
    {"write-backs", inLlvm(19, 22), Amdgcn,
     "https://github.com/llvm/llvm-project/pull/178316"},
    {"half-registers", inLlvm(21, 21), Amdgcn},
    {"loop-latches", inLlvm(19, 22), Amdgcn},
    {"inner-conditions", inLlvm(19, 19), Amdgcn},
    {"lone-phis", butAlsoUpTo(22, inLlvm(19, 19)), Amdgcn},
    {"memory-clauses", butAlsoUpTo(22, inLlvm(19, 19)), Amdgcn},
    {"scalar-spills", inLlvm(19, 19), Amdgcn},
    {"scalar-splitting", butAlsoUpTo(22, inLlvm(19, 19)), Amdgcn,
     "https://github.com/llvm/llvm-project/pull/117544"},
    {"accumulator-copies", inLlvm(21, 21), Amdgcn},
    {"partial-registers", inLlvm(22, 22), Amdgcn},
    {"fast-allocator", inLlvm(19, 22), Amdgcn},
    {"allocation-across-calls", inLlvm(19, 19), Amdgcn},

    // Flags, in tools/warpstack/cc.
    {"complex-float128", inLlvm(19, 19), Nvptx},
    {"branch-protection", inLlvm(19, 22), Both},
    {"default-ptx", inLlvm(22, 22), Nvptx},
    {"unkept-ptx", inLlvm(21, 22), Nvptx},
    {"newer-cubins", inLlvm(19, 19), Nvptx},
    {"unused-runtime", inLlvm(19, 19), Nvptx},
    {"unoptimized-link", inLlvm(19, 19), Amdgcn},
    {"denormal-mode", inLlvm(22, 22), Amdgcn},
    {"archived-regions", inLlvm(19, 19), Both},
    {"collected-entries", inLlvm(19, 22), Both},
};

using OfLlvm = Named<LlvmTable>;

} // namespace warpstack::workarounds
