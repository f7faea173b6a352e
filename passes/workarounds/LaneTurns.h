// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The lanes of an AMD wave run in step. One that has taken a lock is held up
// while another spins for it, and so never gives it back. So the lanes take
// turns at the code from the taking of a lock to its release:
//
//   for (turn = 0; turn < 64; turn++) {
//     if (lane == turn) { omp_set_lock(lock); ...; omp_unset_lock(lock); }
//     waveBarrier();
//   }
#pragma once

#include "passes/targets/Target.h"

namespace warpstack {

/// Leaves alone the code that holds a lock across a barrier. Where the number
/// of locks held depends on the path, a turn lasts from the first taking of
/// a lock to the last release before a barrier or a return.
void holdLocksInTurns(llvm::Module &module, const Target &target);

} // namespace warpstack
